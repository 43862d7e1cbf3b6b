"""Every example in the README and the manual runs."""

import re
import shlex
import shutil

import duckdb
import pandas as pd
import pytest
from conftest import ROOT

import reportgen
from reportgen.settings.parse import TABLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [
    pytest.param(language, code, id=f"{page.stem}-{place}-{language}")
    for page in PAGES
    for place, (language, code) in enumerate(re.findall(r"(?s)```(\w+)\n(.*?)```", page.read_text("utf-8")))
    if language in ("sh", "python", "toml", "jinja", "sql")
]


@pytest.mark.parametrize(("language", "code"), BLOCKS)
def test_an_example_runs(command, folder, examples, language, code):
    shutil.copytree(examples, folder / "examples")
    if language == "python":
        exec(code, {})
    elif language == "sql":
        scores = pd.read_csv("examples/churn.csv")
        settings = {"actual": "churned", "models": ["boosted", "forest"], "profit": {"value": 180, "cost": 25}}
        grouped = reportgen.analyze(duckdb.sql(code).df(), count="n", **settings).result
        assert grouped.best.profit == pytest.approx(reportgen.analyze(scores, **settings).result.best.profit, rel=0.02)
    elif language == "jinja":
        (folder / "report.html").write_text(code)
        page = reportgen.analyze("examples/bagel.toml", report={"templates": "."}).write("out", "html")[0]
        assert "Counted profit: $38" in page.read_text("utf-8")
    else:
        lines = code.splitlines() if language == "sh" else ["reportgen build example.toml"]
        for line in lines:
            program, *arguments = shlex.split(line, comments=True)
            done = command(shlex.join(arguments), example_toml=code)
            assert (program, done.status) == ("reportgen", 0), done.said


def test_every_setting_is_documented_and_every_link_leads_somewhere():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [
        key for table in TABLES.values() for key in table.model_fields if not re.search(rf"`{key}[` ]", manual)
    ] == []
    links = [
        (page, link) for page in PAGES for link in re.findall(r'(?:\]\(|src=")([\w./-]+)', page.read_text("utf-8"))
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
