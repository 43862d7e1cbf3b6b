import json
import os
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from reportgen import cli

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder, capsys):
    """Runs the command line in this process, in an empty folder, after writing the files that it is given."""

    def run(line, **files):
        for name, content in files.items():
            path = folder / ".".join(name.rsplit("_", 1))
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = shlex.split(line)
        status = cli.run(arguments + ["--format", "json"] * (arguments[0] == "build" and "--format" not in line))
        captured, written = capsys.readouterr(), folder / "report" / "report.json"
        report = json.loads(written.read_text("utf-8")) if status in (0, 3) and written.exists() else None
        return SimpleNamespace(status=status, said=captured.out + captured.err, report=report)

    return run


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "examples"
    shutil.copytree(ROOT / "examples", folder, ignore=shutil.ignore_patterns("*.csv"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["simulate.py"])
        runpy.run_path(str(folder / "simulate.py"), run_name="__main__")
    return folder


def program(name):
    """The path of a program that a laptop may lack, but CI may not."""
    path = next(filter(None, map(shutil.which, name.split("|"))), None)
    if path is None and not os.environ.get("CI"):
        pytest.skip(f"{name} is not on the PATH")
    assert path, f"CI needs {name}"
    return path
