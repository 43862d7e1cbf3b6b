"""A decision for each row."""

import pandas as pd
import pytest
from pytest import approx
from tables import KINDS, scored

import reportgen

SETTINGS = 'data = {path = "scores.csv", id = "id", actual = "y", models = ["m"]}\nprofit = {tp = 10, fp = -4}\n'
SCORES = "id,y,m\n007,1,0.9\n=1+1,1,0.6\n-5,0,0.4\n@a,0,0.1\n"


@pytest.mark.parametrize("kind", ["binary", "regression", "nominal"])
@pytest.mark.parametrize("changes", [{}, {"partition": "part"}, {"count": "n"}], ids=str)
def test_realised_profits_sum_to_the_reports(kind, changes):
    table, settings = scored(kind, rows=900)
    report = reportgen.analyze(table, **settings | changes)
    decisions = report.decide(model="b")
    assert decisions.realised_profit.sum() == approx(report.result.models["b"].profit)
    assert decisions.expected_profit.sum() == approx(report.result.models["b"].promised_profit)
    assert decisions.best_profit.sum() == approx(report.result.perfect.profit)
    assert list(decisions.row - 1) == list(table.index[table.part == "test"] if "partition" in changes else table.index)


@pytest.mark.parametrize("kind", KINDS)
def test_a_seeded_pick_fills_the_cap_and_never_passes_it(kind):
    table, settings = scored(kind, rows=1500, digits=1)
    capped = "call" if kind == "nominal" else None
    report = reportgen.analyze(
        table, **settings, policy={"max_actions": 101, "capped": capped}, population={"size": 1500}
    )
    first, again = report.decide(model="a"), report.decide(model="a")
    doubled = report.decide(pd.concat([table, table]).drop(columns="y"), model="a")
    assert first.equals(again)
    assert [(each.decision == (capped or "act")).sum() for each in (first, doubled)] == [101, 101]
    assert "realised_profit" not in doubled


def test_a_budget_holds_on_new_rows_with_their_own_costs():
    table, settings = scored()
    settings |= {
        "profit": {"value": "worth", "cost": "postage"},
        "policy": {"budget": 100},
        "population": {"size": 400},
    }
    new = pd.concat([table] * 3, ignore_index=True)[["a", "postage"]]
    decisions = reportgen.decide(table, new, model="a", **settings)
    assert 95 <= new.postage[decisions.decision == "act"].sum() <= 100


def test_uplift_rows_get_the_reports_quadrants():
    table, settings = scored("uplift", rows=3000)
    report = reportgen.analyze(table, **settings)
    decisions = report.decide()
    assert decisions.quadrant.value_counts().to_dict() == {
        name: size for name, size in report.result.best.quadrants if size
    }
    assert "realised_profit" not in decisions


def test_a_kept_champion_decides():
    table, settings = scored()
    twin = table.assign(b=table.a)
    report = reportgen.analyze(
        twin, **settings | {"models": {"a": "a", "b": {"cutoff": 0.33}}}, policy={"champion": "b"}
    )
    assert report.result.verdict.keep_champion
    assert list(report.decide().decision == "act") == list(twin.b >= 0.33)


def test_ids_stay_as_typed_and_formulas_stay_text(command, folder):
    assert command("decide report.toml", report_toml=SETTINGS, scores_csv=SCORES).status == 0
    written = pd.read_csv("decisions.csv", dtype=str)
    assert list(written.id) == ["007", "'=1+1", "-5", "'@a"]
    assert list(written.decision) == ["act", "act", "none", "none"]
    assert list(written.expected_profit) == ["8.6", "4.4", "0", "0"]
    command("decide report.toml --out d.parquet")
    assert list(pd.read_parquet("d.parquet").id) == ["007", "=1+1", "-5", "@a"]


def test_new_rows_may_know_some_outcomes(command):
    command("decide report.toml new.csv", report_toml=SETTINGS, scores_csv=SCORES, new_csv="id,y,m\nx,0,0.6\ny,,0.59\n")
    written = pd.read_csv("decisions.csv")
    assert list(written.decision) == ["act", "none"]
    assert written.realised_profit[0] == -4
    assert pd.isna(written.realised_profit[1])


@pytest.mark.parametrize(
    ("line", "new", "words"),
    [
        ("new.csv --out new.csv", "id,m\nx,0.6\n", "overwritten"),
        ("--out scores.csv", "", "overwritten"),
        ("new.csv", "id,m\nx,60\n", "0..1"),
        ("new.csv", "id,m\nx,0.5\ny,\n", "line 3"),
        ("new.csv", "id,other\nx,0.5\n", 'no column "m"'),
        ("--model n", "", 'no model "n"'),
        ("--out d.xlsx", "", ".parquet"),
    ],
)
def test_decide_refuses(command, folder, line, new, words):
    done = command(f"decide report.toml {line}", report_toml=SETTINGS, scores_csv=SCORES, new_csv=new)
    assert (done.status, words in done.said) == (2, True), done.said
    assert (folder / "scores.csv").read_text() == SCORES
    assert not (folder / "decisions.csv").exists()
