"""Money: cutoffs against brute force in every combination of settings, and worked examples."""

import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tables import CLASSES, MATRIX, analyzed, counted, scored

CALLS = [(1, 0.4, 40), (0, 0.4, 60), (1, 0.1, 20), (0, 0.1, 180), (1, 0.01, 7), (0, 0.01, 693)]
SIZE = 5000


def brute_force(rows, kind, name, cutoff, options):
    """The profit of a cutoff on these rows, recounted row by row."""
    mass = (rows.n * rows.w).to_numpy() if options["weighted"] else np.ones(len(rows))
    if options["rate"]:
        mass = mass * np.where(rows.y, 0.2 / mass[rows.y == 1].sum(), 0.8 / mass[rows.y == 0].sum())
    mass = mass * SIZE / mass.sum()
    worth, cost = (
        rows[column].to_numpy() for column in (("worth", "postage") if options["per_row"] else ("ten", "three"))
    )
    acted, room = np.zeros(len(rows)), options["budget"] or np.inf
    for score in sorted(set(rows[name][rows[name] >= cutoff]), reverse=True):
        tie = (rows[name] == score).to_numpy()
        acted[tie] = min(1, max(room, 0) / (mass * cost)[tie].sum())
        room -= (mass * cost)[tie].sum()
    share, revenue = mass * acted, worth * rows.y.to_numpy()
    gain = share @ revenue
    if kind == "uplift":
        arms = [share * (rows.t == arm).to_numpy() for arm in (1, 0)]
        both = all(arm.sum() for arm in arms)
        gain = share.sum() * (arms[0] @ revenue / arms[0].sum() - arms[1] @ revenue / arms[1].sum()) if both else 0
    return gain - share @ cost - 300 * bool(share.sum()) - 50


@pytest.mark.parametrize("kind", ["binary", "regression", "uplift"])
@pytest.mark.parametrize("switches", list(itertools.product([False, True], repeat=4)), ids=str)
def test_the_best_cutoff_is_that_of_brute_force(kind, switches):
    weighted, per_row, capped, split = switches
    seed = sum(2**place * on for place, on in enumerate(switches))
    table, settings = scored(kind, seed, rows=600, digits=1)
    table = table.assign(
        ten=1 if kind == "regression" else 10, three=3, worth=table.worth / (10 if kind == "regression" else 1)
    )
    options = {
        "weighted": weighted,
        "per_row": per_row,
        "budget": 2500 * capped,
        "rate": kind == "binary" and seed % 3 == 0,
    }
    worth, cost = ("worth", "postage") if per_row else (int(table.ten[0]), 3)
    result = analyzed(
        table,
        settings | ({"count": "n", "weight": "w"} if weighted else {}),
        partition="part" if split else False,
        profit={
            "per_unit" if kind == "regression" else "value": worth,
            "cost": cost,
            "fixed_cost": 300,
            "model_cost": 50,
        },
        policy={"budget": 2500} if capped else {},
        population={"size": SIZE, "event_rate": 0.2 if options["rate"] else None},
    )
    chosen, reported = (table[table.part == part] if split else table for part in ("validate", "test"))
    for name, model in result.models.items():
        cutoffs = [np.inf, *sorted(set(chosen[name]), reverse=True)]
        if kind == "uplift":  # a tuned rule needs a tenth of each group, or 30 cases
            count = chosen.n if weighted else pd.Series(1, chosen.index)
            needed = np.minimum(30, np.ceil(count.groupby(chosen.t).sum() / 10))
            cutoffs[1:] = [
                c for c in cutoffs[1:] if ((count * (chosen[name] >= c)).groupby(chosen.t).sum() >= needed).all()
            ]
        profits = np.array([brute_force(chosen, kind, name, cutoff, options) for cutoff in cutoffs])
        best = cutoffs[np.argmax(profits >= profits.max() - 1e-7)]
        assert model.profit == approx(brute_force(reported, kind, name, best, options))
        assert model.profit == approx(sum(model.money) - model.fixed_cost - model.model_cost)
    everyone = brute_force(reported.assign(all=1), kind, "all", 1, options) + 50
    assert result.naive["everyone"].profit == approx(everyone)


@pytest.mark.parametrize("share", [None, 0.1])
def test_each_nominal_row_gets_the_decision_of_highest_expected_profit(share):
    table, settings = scored("nominal")
    matrix = np.array(list(MATRIX.values()), float)
    expected = table[["a" + label for label in CLASSES]].to_numpy() @ matrix.T
    worth, rows = matrix.T[table.y.map(CLASSES.index)], np.arange(len(table))
    lead = (expected[:, 2] - expected[:, :2].max(1)).round(9)
    called, room = np.zeros(len(table)), (share or 1) * len(table)
    for value in sorted(set(lead[lead > 0]), reverse=True):
        called[lead == value] = min(1, max(room, 0) / (lead == value).sum())
        room -= (lead == value).sum()
    profit = called @ worth[:, 2] + (1 - called) @ worth[rows, expected[:, :2].argmax(1)]
    model = analyzed(table, settings, policy={"max_share": share, "capped": "call"} if share else {}).models["a"]
    assert (model.profit, model.decisions["call"]) == approx((profit, called.sum()))


def test_classes_are_matched_by_name():
    table, settings = scored("nominal")
    turned = {
        name: dict(reversed(row.items())) if name == "call" else row
        for name, row in settings["profit"]["decisions"].items()
    }
    models = {name: dict(reversed(row.items())) for name, row in settings["models"].items()}
    assert (
        analyzed(table, settings, profit={"decisions": turned}, models=models).best.profit
        == analyzed(table, settings).best.profit
    )


def test_the_bagel_coupons():
    result = counted([(1, 1, 43), (0, 1, 5), (1, 0, 2), (0, 0, 50)], profit={"value": 2, "cost": 1})
    assert (result.best.profit, result.best.promised_profit, result.perfect.profit) == (38, 48, 45)
    assert result.naive["everyone"].profit == -10
    assert result.best.cells["none"]["1"].missed == 2
    assert result.sensitivity.break_even_success == approx(48 / 86)


def test_the_five_named_cutoffs():
    rows = [
        (1, 0.6, 2),
        (0, 0.6, 2),
        (1, 0.2, 6),
        (0, 0.2, 30),
        (1, 0.012, 2),
        (0, 0.012, 260),
        (1, 0.004, 1),
        (0, 0.004, 697),
    ]
    found = {
        name: (each.cutoff, each.profit)
        for name, each in counted(rows, profit={"tp": 99, "fp": -1}).best.cutoffs.items()
    }
    assert found == {
        "profit": (0.2, 760),
        "bayes": (0.01, 698),
        "ks": (0.2, 760),
        "central": (0.011, 698),
        "half": (0.5, 196),
    }


def test_equal_profits_take_the_fewest_actions_despite_rounding():
    assert (
        counted([(1, 0.9, 1), (1, 0.5, 1), (0, 0.5, 3), (0, 0.1, 9)], profit={"tp": 0.3, "fp": -0.1}).best.cutoff == 0.9
    )


def test_a_budget_takes_a_tie_pro_rata_and_shows_other_budgets():
    result = counted(CALLS, profit={"value": 50, "cost": 2}, policy={"budget": 300}, population={"size": 1000})
    assert (result.best.cutoff, result.best.share_at_cutoff, result.best.profit) == (0.1, 0.25, 1950)
    assert [each.profit for each in result.best.slices] == approx([1350, 1950, 2400, 1800])
    assert result.best.slices[1].return_on_spend == approx(6.5)
    assert result.perfect.profit == 67 * 48


def test_an_incentive_is_taken_by_those_saved_and_by_those_who_would_have_stayed():
    result = counted(CALLS, profit={"value": 200, "success_rate": 0.3, "incentive": 20, "cost": 1})
    assert (result.best.profit, result.best.spent) == approx((40 * 53 - 60 * 21, 100 + 20 * (12 + 60)))


def test_probabilities_from_a_balanced_sample_are_moved_to_the_real_rate():
    rows = [(1, 0.8, 8), (0, 0.8, 18), (1, 0.2, 2), (0, 0.2, 72)]
    best = counted(rows, profit={"tp": 9, "fp": -1}, trained_event_rate=0.5, policy={"rule": "bayes"}).best
    assert (best.cutoff, best.promised_profit) == approx((0.5, 54))


def test_a_model_scored_low_for_the_event_mirrors_one_scored_high():
    table, settings = scored()
    models = {"a": "a", "low": {"column": "b", "direction": "low"}}
    high, low = analyzed(table.assign(b=(1 - table.a).round(2)), settings, models=models).models.values()
    assert (low.profit, low.promised_profit, low.fit["all"].auc) == approx(
        (high.profit, high.promised_profit, high.fit["all"].auc)
    )
    assert [each.cutoff for each in low.cutoffs.values()] == approx([1 - each.cutoff for each in high.cutoffs.values()])


def test_known_amounts_rank_by_expected_gain():
    table = pd.DataFrame(
        {"y": [1, 0, 1, 0], "m": [0.6, 0.6, 0.2, 0.2], "worth": [10, 10, 1000, 1000], "n": [60, 40, 20, 80]}
    )
    settings = {"actual": "y", "models": ["m"], "count": "n", "profit": {"value": "worth", "cost": 20}}
    assert analyzed(table, settings).best.profit == 16_600
    best = analyzed(table, settings, policy={"amounts_known": True}).best
    assert (best.profit, best.cutoff, best.promised_profit) == approx((18_000, 180, 18_000))


@pytest.mark.parametrize("event", ["bad", "good"])
def test_two_named_decisions_earn_the_same_whichever_goes_with_high_scores(event):
    rows = [("bad" if y else "good", m if event == "bad" else 1 - m, n) for y, m, n in CALLS]
    settings = {
        "event": event,
        "profit": {"decisions": {"approve": {"good": 10, "bad": -50}, "decline": {"good": 0, "bad": 0}}},
    }
    result = counted(rows, **settings)
    assert (result.kind, result.best.profit, result.naive["approve"].profit) == ("binary", 7380, 5980)
    capped = counted(rows, **settings, policy={"max_share": 0.8, "capped": "approve"})
    assert (capped.best.profit, capped.best.decisions["approve"]) == approx((6580 + 400, 800))
    assert capped.naive["approve"].profit == approx(0.8 * 5980)


def test_three_decisions_on_two_outcomes_make_score_bands():
    matrix = {"approve": {"0": 100, "1": -500}, "review": {"0": 70, "1": -30}, "decline": {"0": 0, "1": 0}}
    bands = counted(CALLS, profit={"decisions": matrix}).best.bands
    assert [(band.decision, band.end) for band in bands] == [
        ("approve", approx(0.06)),
        ("review", approx(0.7)),
        ("decline", 1),
    ]


def test_prior_probabilities_reweight_the_classes():
    table, settings = scored("nominal")
    result = analyzed(table, settings, population={"size": 100, "rates": {"hot": 0.1, "cold": 0.7, "warm": 0.2}})
    assert result.naive["call"].profit == approx(70 * -10 + 20 * -3 + 10 * 25)


def test_segments_add_up_and_the_losing_one_is_named():
    table, settings = scored(rows=4000)
    table.loc[table.region == "NA", "y"] = 0
    result = analyzed(table, settings, segments=["region"])
    segments = result.best.segments["region"]
    assert sum(each.profit for each in segments.values()) == approx(result.best.profit)
    assert [name for name, each in segments.items() if each.loses] == ["NA"]


def test_an_unwanted_event_and_its_odds_ratio():
    table = pd.DataFrame({"t": [1, 1, 0, 0], "y": [1, 0, 1, 0], "m": 0.1, "n": [8, 392, 160, 1440]})
    settings = {"actual": "y", "models": ["m"], "count": "n", "treatment": "t", "report": {"confidence": 0.99}}
    result = analyzed(table, settings, profit={"value": -500, "cost": 10})
    found = result.experiment
    assert [1 / found.odds_ratio_high, 1 / found.odds_ratio, 1 / found.odds_ratio_low] == approx(
        [2.12, 5.44, 14.0], abs=0.01
    )
    assert (result.naive["everyone"].profit, result.verdict.outcome) == (approx(60_000), "naive")
    assert result.best.wasted == approx(2000 * 10 * 0.9)


@pytest.mark.parametrize("wanted", [1, -1])
def test_quadrants_follow_each_rows_limits(wanted):
    people = [
        (0.6, 0.2, 0.3, 0.5, 5),
        (0.92, 0.9, -0.05, 0.09, 10),
        (0.05, 0.05, -0.04, 0.04, 15),
        (0.2, 0.5, -0.4, -0.2, 20),
    ]
    table = pd.DataFrame(
        [(t, int(row[1 - t] >= 0.5), *row) for row in people for t in (0, 1)],
        columns=["t", "y", "rt", "rc", "lo", "hi", "n"],
    )
    if wanted < 0:
        table = table.assign(y=1 - table.y, rt=1 - table.rt, rc=1 - table.rc, lo=-table.hi, hi=-table.lo)
    models = {"m": {"treated": "rt", "control": "rc", "low": "lo", "high": "hi"}}
    best = analyzed(
        table, {"actual": "y", "treatment": "t", "count": "n"}, models=models, profit={"value": 10 * wanted, "cost": 1}
    ).best
    assert dict(best.quadrants) == {"persuadable": 10, "sure_thing": 20, "lost_cause": 30, "do_not_disturb": 40}
    assert (best.cutoff, best.profit, best.promised_profit) == approx((0.4, 90, 30))


def test_a_handful_of_lucky_rows_is_no_rule_and_a_slice_without_controls_is_undefined():
    rows = [(1, 1, 0.9, 3), (0, 0, 0.9, 2), (1, 0, 0.5, 600), (1, 0, 0.1, 700), (0, 0, 0.1, 690), (0, 1, 0.1, 10)]
    table = pd.DataFrame(rows, columns=["t", "y", "m", "n"])
    result = analyzed(
        table, {"actual": "y", "models": ["m"], "count": "n", "treatment": "t"}, profit={"value": 50, "cost": 1}
    )
    assert (result.best.cutoff, result.verdict.outcome) == (None, "naive")
    assert result.best.deciles[1].uplift is None
