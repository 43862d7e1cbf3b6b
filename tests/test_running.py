"""The command line: checks, exit status, faults while writing, and repeatable bytes."""

import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT
from tables import CLEAN, FLAGS

import reportgen
from reportgen import files
from reportgen.reading.side_files import read_report

BAGELS = "responded,model,n\n1,1,43\n0,1,5\n1,0,2\n0,0,50\n"
SETTINGS = """data = {path = "scores.csv", actual = "responded", models = ["model"], count = "n"}
profit = {value = 2, cost = 1}
"""


def process(line, *python, **environment):
    command = [sys.executable, *python, "-m", "reportgen", *line.split()]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("check", "passed"),
    [
        ('beats = "naive"', True),
        ("min_profit = 38", True),
        ("min_profit = 38.001", False),
        ("min_profit_per_case = 0.4", False),
    ],
)
def test_a_missed_check_exits_3_and_still_writes(command, folder, check, passed):
    done = command("build report.toml --format json,md", scores_csv=BAGELS, report_toml=f"{SETTINGS}checks.{check}")
    assert (done.status, done.report["checks"][0]["passed"]) == (0 if passed else 3, passed)
    assert check.split()[0] in done.said
    assert passed or "is $38.00; it must be at least $38.00." not in done.said
    assert sorted(contents("report")) == ["report.json", "report.md"]


def test_the_previous_run_shows_what_changed_and_gates_a_drop(command):
    command("build report.toml --out old", scores_csv=BAGELS, report_toml=SETTINGS)
    line, gated = "build report.toml --previous old/report.json", SETTINGS + "checks.max_drop = 0.1"
    assert command(f"{line} --cost 1.05", report_toml=gated).status == 0
    done = command(f"{line} --cost 1.1")
    changes = done.report["changes"]
    assert (done.status, changes["same_data"], changes["settings"]) == (3, True, ["checks.max_drop", "profit.cost"])
    assert (changes["before"]["expected_per_case"], changes["now"]["expected_per_case"]) == pytest.approx((0.38, 0.332))
    assert not command(line, scores_csv=BAGELS.replace("43", "44")).report["changes"]["same_data"]
    assert command(f"{line} --out old").status == command("build report.toml --previous scores.csv").status == 2


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/stored").glob("*.json")), ids=lambda path: path.name)
def test_a_stored_report_opens_whole(stored):
    assert read_report(str(stored)).model_dump(mode="json", exclude_unset=True) == json.loads(stored.read_text("utf-8"))


@pytest.mark.parametrize("name", ["report", "settings"])
def test_the_published_schemas_are_current(command, name):
    assert json.loads(command(f"schema {name}").said) == json.loads(
        (ROOT / f"docs/{name}.schema.json").read_text("utf-8")
    )


def test_every_example_and_its_report_fit_the_schemas(examples):
    import tomllib

    settings, report = (
        json.loads((ROOT / f"docs/{name}.schema.json").read_text("utf-8")) for name in ("settings", "report")
    )
    paths = list(examples.glob("*.toml"))
    assert len(paths) == 6
    for path in paths:
        jsonschema.validate(tomllib.loads(path.read_text("utf-8")), settings)
        jsonschema.validate(reportgen.analyze(path).to_dict(), report)


def test_the_same_input_gives_the_same_bytes_wherever_it_runs(folder, examples, monkeypatch):
    formats, settings = "html,pdf,json,md,xlsx", examples / "churn.toml"
    done = process(f"build {settings} --format {formats} --out one", SOURCE_DATE_EPOCH="86400", PYTHONHASHSEED="1")
    assert (done.returncode, done.stderr) == (0, "")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    monkeypatch.chdir(examples)
    reportgen.analyze("churn.toml").write(folder / "two", formats)
    one, two = contents(folder / "one"), contents(folder / "two")
    assert [name for name in one if one[name] != two[name]] == []
    assert not any(str(examples.parent).encode() in content for content in one.values())


@pytest.mark.parametrize("line", ["--help", "build scores.csv --cost 1"])
def test_help_and_a_settings_error_load_nothing_heavy(folder, line):
    loaded = {each.split("|")[-1].strip() for each in process(line, "-X", "importtime").stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"pandas", "matplotlib", "weasyprint", "numpy"}


def test_without_pango_the_other_formats_are_written(folder):
    (folder / "scores.csv").write_text(CLEAN)
    (folder / "broken").mkdir()
    (folder / "broken/weasyprint.py").write_text("print('a banner')\nraise OSError('cannot load library')")
    done = process(f"build scores.csv {FLAGS}", PYTHONPATH=str(folder / "broken"))
    assert (done.returncode, "apt-get install libpango" in done.stderr, "banner" in done.stdout) == (1, True, False)
    assert sorted(contents("report")) == ["report.html", "report.json", "report.md"]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (OSError(errno.ENOSPC, "No space left"), 1),
        (PermissionError(errno.EROFS, "Read-only"), 1),
        (KeyboardInterrupt(), 130),
    ],
)
def test_a_fault_while_writing_leaves_the_earlier_report_whole(command, monkeypatch, fault, status):
    command(f"build scores.csv {FLAGS} --format json,md", scores_csv=CLEAN)
    before, calls = contents("report"), []

    def fail_on_the_second(_):
        calls.append(1)
        if len(calls) == 2:
            raise fault

    monkeypatch.setattr(os, "fsync", fail_on_the_second)
    assert command("build scores.csv --tp 20 --fp -4 --format json,md").status == status
    assert contents("report") == before


def test_bad_input_leaves_the_earlier_report_and_an_input_is_never_overwritten(command):
    command(f"build scores.csv {FLAGS}", scores_csv=CLEAN)
    before = contents("report")
    assert command("build scores.csv --tp 1 --fp 1").status == 2
    assert command(f"build report.md {FLAGS} --out . --format md", report_md=CLEAN).status == 2
    assert (contents("report"), Path("report.md").read_text()) == (before, CLEAN)


def test_runs_into_one_folder_take_turns_and_clear_up_after_a_killed_one(folder):
    (folder / ".report.pdf.1234.reportgen-part").write_text("half")
    for _ in range(5):
        with ThreadPoolExecutor(6) as pool:
            list(
                pool.map(lambda run: files.write_together(folder, dict.fromkeys("abcd", b"%d" % run * 9999)), range(6))
            )
        assert sorted(contents(folder)) == list("abcd")
        assert len(set(contents(folder).values())) == 1


def test_progress_shows_on_a_terminal_only(command, monkeypatch):
    assert "Reading" not in command(f"build scores.csv {FLAGS}", scores_csv=CLEAN).said
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Reading the scores" in command(f"build scores.csv {FLAGS}").said
