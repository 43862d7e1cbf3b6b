"""The verdict, its range, and what would change it."""

import runpy

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from pytest import approx
from tables import analyzed, counted, scored


def test_noise_rarely_wins_and_its_expected_profit_is_unbiased():
    rng, wins, errors, counted_errors = np.random.default_rng(0), 0, [], []
    for _ in range(60):  # acting earns exactly nothing, whoever is picked
        table = pd.DataFrame(rng.random((600, 6)), columns=list("abcdef")).assign(y=rng.random(600) < 0.1)
        result = analyzed(table, {"actual": "y", "models": list("abcdef"), "profit": {"tp": 9, "fp": -1}})
        wins += result.verdict.outcome == "model"
        errors.append(result.best.expected_profit)
        counted_errors.append(result.best.profit)
    assert wins <= 4
    assert abs(np.mean(errors)) < 0.35 * np.std(errors) < np.mean(counted_errors) / 2


@pytest.mark.parametrize("world", ["weights", "champion-weak", "uplift-small", "regression"])
def test_the_range_covers_a_known_truth(world):
    bench, rng = runpy.run_path(str(ROOT / "benchmarks/honesty.py")), np.random.default_rng(0)
    found = bench["measure"](bench["WORLDS"][world](rng), 50, rng)
    assert abs(found.bias) < 0.45
    assert found.covered >= 0.88


def test_optimism_is_repeatable_and_the_same_for_every_tuned_model():
    table, settings = scored()
    first, second = analyzed(table, settings), analyzed(table, settings)
    assert first.models["a"].optimism == first.models["b"].optimism == second.best.optimism > 0
    assert analyzed(table, settings, partition="part").best.optimism == 0
    assert analyzed(table, settings, models={"a": {"cutoff": 0.3}}).best.optimism == 0


def test_picking_among_held_models_also_flatters():
    table, settings = scored()
    noise = {f"m{k}": table.a.sample(frac=1, random_state=k).to_numpy() for k in range(10)}
    assert analyzed(table.assign(**noise), settings, models={name: {"cutoff": 0.3} for name in noise}).best.optimism > 0


def test_no_event_seen_is_no_proof_and_more_rows_would_settle_it():
    rows, settings = [(1, 0.1, 100), (0, 0.1, 900), (0, 0.005, 30)], {"profit": {"tp": 99, "fp": -1}}
    verdict = counted(rows, **settings).verdict
    assert (verdict.outcome, verdict.gain) == ("inconclusive", approx(30))
    growth = 1 + verdict.rows_to_settle / 1030
    outcomes = [
        counted([(y, m, round(n * growth * more)) for y, m, n in rows], **settings).verdict.outcome
        for more in (0.9, 1.1)
    ]
    assert outcomes == ["inconclusive", "model"]


@pytest.mark.parametrize(("ahead", "behind", "kept"), [(40, 0, False), (21, 20, True), (0, 40, True)])
def test_the_champion_stays_unless_it_is_clearly_beaten(ahead, behind, kept):
    rows = [
        (1, 0.8, 0.8, 1000),
        (0, 0.8, 0.8, 1000),
        (1, 0.1, 0.8, ahead),
        (1, 0.8, 0.1, behind),
        (1, 0.1, 0.1, 400),
        (0, 0.1, 0.1, 7600),
    ]
    table = pd.DataFrame(rows, columns=["y", "old", "new", "n"])
    settings = {
        "actual": "y",
        "count": "n",
        "models": {"old": {"cutoff": 0.5}, "new": "new"},
        "profit": {"tp": 9, "fp": -1},
    }
    result = analyzed(table, settings, policy={"champion": "old"}, checks={"beats": "champion"})
    assert (result.verdict.keep_champion, result.checks[0].passed) == (kept, not kept)
    assert result.models["old"].optimism == 0


def test_a_challenger_that_copies_the_champion_is_not_ruled_worse():
    table, settings = scored(rows=3000)
    models = {"a": "a", "old": {"column": "a", "cutoff": analyzed(table, settings, models=["a"]).best.cutoff}}
    found = analyzed(table, settings, models=models, policy={"champion": "old"}).verdict.versus_champion
    assert found.gain < 0 < found.high


def test_a_challenger_may_cost_only_what_it_gains_over_the_champion():
    table, settings = scored(rows=3000)
    settings |= {"models": {"a": "a", "b": {"cutoff": 0.6}}, "policy": {"champion": "b"}}
    result = analyzed(table, settings)
    assert result.sensitivity.max_model_cost == approx(result.verdict.versus_champion.gain)


def test_a_business_rule_as_champion_is_held_at_one():
    table, settings = scored()
    result = analyzed(table.assign(b=(table.b < 0.2).astype(int)), settings, policy={"champion": "b"})
    assert (result.models["b"].cutoff, result.models["b"].held) == (1, True)


SENSITIVE = {
    "offer": (
        "binary",
        {"value": 40, "success_rate": 0.5, "incentive": 2, "cost": 4, "fixed_cost": 200, "model_cost": 90},
        {},
    ),
    "cells": ("binary", {"tp": 7, "fp": -3, "fn": -1, "tn": 0.5}, {}),
    "columns": ("binary", {"value": {"column": "worth", "times": 1}, "cost": {"column": "postage", "times": 1}}, {}),
    "budget": ("binary", {"value": 10, "cost": 3}, {"budget": 1500}),
    "regression": ("regression", {"per_unit": 1, "cost": 3}, {"max_share": 0.3}),
    "uplift": ("uplift", {"value": 10, "cost": 2.5}, {}),
}


@pytest.mark.parametrize("name", SENSITIVE)
def test_each_limit_holds_just_inside_and_fails_just_outside(name):
    kind, profit, policy = SENSITIVE[name]
    table, settings = scored(kind, rows=2000)
    settings |= {"policy": policy, "profit": profit, "population": {"size": 3000}}
    result = analyzed(table, settings)
    held = {result.verdict.model: {"cutoff": result.best.cutoff}}

    def margin(key, value):
        changes = {"population": {"size": 3000, key: value}}
        if key != "event_rate":
            changes = {
                "profit": profit | {key: profit[key] | {"times": value} if isinstance(profit.get(key), dict) else value}
            }
        rebuilt = analyzed(table, settings | changes, models=held)
        return rebuilt.best.profit - max(naive.profit for naive in rebuilt.naive.values())

    edges = [
        (key, each.amount.value, edge)
        for key, each in result.sensitivity.limits.items()
        for edge in (each.low, each.high)
        if edge is not None
    ]
    assert {key for key, _, _ in edges} >= set(profit)
    for key, value, edge in edges:
        step = (edge - value) / 1000
        assert margin(key, edge - step) > 0 > margin(key, edge + step), key


def test_a_scenario_equals_a_rebuild():
    table, settings = scored()
    scenario = analyzed(table, settings, scenarios={"dear": {"cost": "postage", "value": 7}}).scenarios["dear"]
    rebuilt = analyzed(table, settings, profit={"cost": "postage", "value": 7})
    assert (scenario.model, scenario.cutoff, scenario.low) == (
        rebuilt.verdict.model,
        rebuilt.best.cutoff,
        approx(rebuilt.verdict.low),
    )


def with_note(code):
    table, settings = scored(rows=1500, digits=3)
    lending = {"decisions": {"approve": {"0": 3, "1": -7}, "decline": {"0": 0, "1": 0}}}
    experiment, uplift = scored("uplift")
    return {
        "overfit": (
            table.assign(b=np.where(table.part == "train", table.y, table.b)),
            settings | {"partition": "part"},
        ),
        "leak": (table.assign(b=table.y * 0.9 + 0.05), settings),
        "backwards": (table.assign(b=1 - table.b), settings),
        "few_events": (table.head(60), settings),
        "promise": (table.assign(b=table.b**0.2), settings),
        "rows_dropped": (table.assign(b=table.b.mask(table.index < 40)), settings | {"missing": "drop"}),
        "repeated_ids": (table.assign(key=table.index // 2), settings | {"id": "key"}),
        "unused_column": (table.assign(count=2), settings),
        "double_count": (table, settings | {"profit": {"tp": 7, "fp": -3, "fn": -10}}),
        "segment_loses": (table.assign(y=table.y * (table.region != "S")), settings | {"segments": ["region"]}),
        "champion_tuned": (table, settings | {"policy": {"champion": "b"}}),
        "past_approvals": (table, settings | {"profit": lending}),
        "unmeasured": (experiment.assign(b=experiment.t), uplift | {"models": {"b": {"cutoff": 1}}}),
    }[code]


CODES = ["overfit", "leak", "backwards", "few_events", "promise", "rows_dropped", "unused_column", "double_count"]
CODES += ["repeated_ids", "segment_loses", "champion_tuned", "past_approvals", "unmeasured"]


@pytest.mark.parametrize("code", CODES)
def test_a_note_is_shown_when_it_applies_and_is_documented(code):
    table, settings = with_note(code)
    notes = {note.code: note.text for note in analyzed(table.drop(columns="n"), settings).notes}
    assert notes[code].endswith(".")
    assert f"`{code}`" in (ROOT / "docs/report.md").read_text("utf-8")


def test_a_sound_run_has_no_note():
    table, settings = scored(rows=1500)
    assert analyzed(table.drop(columns="n"), settings, models=["a"]).notes == []


def test_counting_a_benefit_once_is_shown_as_the_alternative():
    table, settings = with_note("double_count")
    note = next(note for note in analyzed(table, settings).notes if note.code == "double_count")
    assert note.page_one
    assert note.alternative.profit == analyzed(table, settings, profit={"tp": 7, "fp": -3}).best.profit
