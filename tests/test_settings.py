"""Settings that would mislead are refused, with the key at fault."""

import pytest
from tables import CLEAN, scored

import reportgen

VALUE = {"value": 10, "cost": 3}
NAMED = {"decisions": {"yes": {"1": 5, "0": -2}, "no": {"1": 0, "0": 0}}}


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("binary", {"profit": {"value": 10, "cots": 1}}, 'cots.*"cost"'),
        ("binary", {"profit": VALUE | {"budget": 5}}, r"belongs in \[policy\]"),
        ("binary", {"wieght": "w"}, '"weight"'),
        ("binary", {"models": {"a": {"colum": "a"}}}, '"column"'),
        ("binary", {"profit": {}}, "no amounts"),
        ("binary", {"profit": {"tp": 99, "fp": 1}}, "fp.*minus"),
        ("binary", {"profit": {"fp": 1, "fn": 5}}, "loss"),
        ("binary", {"profit": {"value": 2, "cost": 3}}, "never pays"),
        ("binary", {"profit": {"value": 10, "cost": -3}}, "profit.cost"),
        ("binary", {"profit": {"value": 10, "tp": 3}}, "two ways"),
        ("binary", {"profit": {"tp": True, "fp": -1}}, "profit.tp"),
        ("binary", {"profit": {"tp": float("nan"), "fp": -1}}, "profit.tp"),
        ("binary", {"profit": VALUE | {"success_rate": 30}}, "success_rate"),
        ("binary", {"profit": VALUE | {"fixed_cost": 30}}, "population.size"),
        ("binary", {"profit": VALUE | {"model_cost": {"c": 3}}, "population": {"size": 9}}, 'model_cost: "c"'),
        ("binary", {"profit": {"tp": 5, "fp": -1}, "policy": {"budget": 5}, "population": {"size": 9}}, "no cost"),
        ("binary", {"population": {"event_rate": 1}}, "event_rate"),
        ("binary", {"policy": {"champion": "c"}}, "champion"),
        ("binary", {"policy": {"amounts_known": True}}, "amounts_known"),
        (
            "binary",
            {"profit": {"value": "sale", "cost": 3}, "policy": {"amounts_known": True}},
            "gives the outcome away",
        ),
        ("binary", {"profit": NAMED, "policy": {"max_share": 0.2}}, "policy.capped"),
        ("binary", {"profit": NAMED | {"cost": 1}}, "decision_costs"),
        ("binary", {"checks": {"beats": "champion"}}, "policy.champion"),
        ("binary", {"checks": {"max_drop": 0.1}}, "--previous"),
        ("binary", {"scenarios": {"odd": {"tp": 4}}}, "scenarios.odd"),
        ("binary", {"report": {"currency": "XYZ"}}, "report.currency"),
        ("binary", {"report": {"locale": "elvish"}}, "report.locale"),
        ("binary", {"report": {"color": "red;}"}}, "report.color"),
        ("binary", {"models": ["y"]}, "outcome's own"),
        ("regression", {"population": {"event_rate": 0.1}}, "no meaning in a regression"),
        ("regression", {"policy": {"rule": "ks"}}, "no meaning in a regression"),
        ("uplift", {"profit": VALUE | {"success_rate": 0.5}}, "no meaning in .* uplift"),
        ("uplift", {"control": "placebo"}, "no control group"),
        ("nominal", {"policy": {"rule": 0.5}}, "no meaning in a nominal"),
        ("nominal", {"models": ["a"]}, "a column for each outcome"),
        ("nominal", {"models": {"a": {"cold": "acold", "warm": "awarm", "hot": "bhot"}}}, "sum to 1"),
        ("nominal", {"population": {"rates": {"cold": 0.5, "hot": 0.5}}}, "lacks an outcome"),
    ],
)
def test_refused(kind, changes, words):
    table, settings = scored(kind)
    with pytest.raises(reportgen.InputError, match=words):
        reportgen.analyze(table.assign(sale=table.worth * (table.y == 1)), **settings | changes)


def test_a_cap_or_a_fixed_cost_leaves_a_choice():
    table, settings = scored()
    free = settings | {"profit": {"value": 10}}
    assert reportgen.analyze(table, **free, policy={"max_share": 0.1}).result.best.acted == pytest.approx(40)
    dear = settings | {"profit": {"value": 10, "fixed_cost": 1e6}, "population": {"size": 400}}
    assert reportgen.analyze(table, **dear).result.verdict.naive == "nobody"


def test_paths_are_relative_to_the_file_and_flags_override_it(command, folder):
    (folder / "sub").mkdir()
    (folder / "sub/scores.csv").write_text(CLEAN)
    (folder / "sub/report.toml").write_text('data.path = "scores.csv"\nprofit = {tp = 10, fp = -4}\n', "utf-8-sig")
    assert command("build sub/report.toml --tp 20").report["models"]["m"]["profit"] == 56


@pytest.mark.parametrize(
    ("example", "flags", "amounts"),
    [
        ("churn", "--actual churned", "value = 180\ncost = 25"),
        ("gifts", "--actual gift", "per_unit = 1\ncost = 2"),
        (
            "leads",
            "--actual lead",
            "decisions.a = {cold = 0, warm = 0, hot = 0}\ndecisions.b = {cold = -5, warm = 1, hot = 9}",
        ),
    ],
)
def test_init_finds_the_columns_but_invents_no_amounts(command, folder, examples, example, flags, amounts):
    assert "Still open" not in command(f"init {examples / example}.csv {flags}").said
    assert "no amounts" in command("build report.toml").said
    written = (folder / "report.toml").read_text("utf-8")
    assert command(f"init {examples / example}.csv").status == 2
    assert (folder / "report.toml").read_text("utf-8") == written
    done = command("build report.toml", report_toml=written.replace("\n[profit]\n", f"\n[profit]\n{amounts}\n"))
    assert "boosted" in done.report["models"]


def test_init_says_what_it_could_not_find(command, folder):
    assert "--actual" in command("init scores.csv", scores_csv=CLEAN.replace("actual", "bought")).said
    assert "# actual = ..." in (folder / "report.toml").read_text("utf-8")
