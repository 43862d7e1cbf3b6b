"""Properties that hold for every kind of problem."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import KINDS, analyzed, leaves, scored

from reportgen.analysis import arrays

RESAMPLED = ("optimism", "expected_profit", "verdict", "versus_naive", "max_model_cost")
few = settings(max_examples=6)
seeds = st.integers(0, 10_000)


def assert_same(one, other, but=()):
    skipped = (*RESAMPLED, "provenance", ".settings", *but)
    ours, theirs = (
        {key: value for key, value in leaves(each.model_dump()).items() if not any(word in key for word in skipped)}
        for each in (one, other)
    )
    close = {key: pytest.approx(value, rel=1e-5, abs=1e-7) for key, value in theirs.items() if isinstance(value, float)}
    assert {
        key: (ours.get(key), theirs.get(key))
        for key in ours | theirs
        if ours.get(key) != close.get(key, theirs.get(key))
    } == {}
    assert one.verdict.model == other.verdict.model
    assert abs(one.best.optimism - other.best.optimism) <= (one.verdict.high - one.verdict.low) / 10


@pytest.mark.parametrize("kind", KINDS)
@few
@given(seed=seeds, capped=st.booleans())
def test_row_and_column_order_change_nothing(kind, seed, capped):
    table, given = scored(kind, seed, rows=900)
    policy = {"max_share": 0.2, "capped": "call" if kind == "nominal" else None} if capped else {}
    given |= {"weight": "w", "segments": ["region"], "policy": policy}
    assert_same(analyzed(table, given), analyzed(table.sample(frac=1, random_state=seed).iloc[:, ::-1], given))


@pytest.mark.parametrize("kind", KINDS)
@few
@given(seed=seeds, times=st.sampled_from([1, 40]))
def test_a_count_equals_repeated_rows(kind, seed, times):
    table, given = scored(kind, seed, rows=120)
    table["n"] *= times
    repeated = table.loc[table.index.repeat(table.n)].drop(columns="n")
    assert_same(analyzed(table, given, count="n"), analyzed(repeated, given))


@pytest.mark.parametrize("kind", KINDS)
def test_a_weight_scales_the_range_with_the_money_and_adds_no_evidence(kind):
    table, given = scored(kind)
    plain, weighted = analyzed(table, given).verdict, analyzed(table.assign(w=1000), given, weight="w").verdict
    assert [weighted.low, weighted.high] == pytest.approx([1000 * plain.low, 1000 * plain.high])


def test_a_count_of_billions_is_never_expanded():
    table, given = scored(rows=200)
    result = analyzed(table.assign(n=10**10), given, count="n")
    assert result.cases == 2e12
    assert result.best.profit == 1e10 * analyzed(table, given).best.profit


def test_rows_that_stand_for_no_case_change_nothing():
    table, given = scored()
    ghosts = table.head(50).assign(n=0, a=np.linspace(0, 1, 50))
    assert_same(analyzed(table, given, count="n"), analyzed(pd.concat([table, ghosts]), given, count="n"))


@pytest.mark.parametrize("kind", KINDS)
def test_large_tables_take_threads_chunks_and_the_fast_sort_to_the_same_result(kind):
    table, given = scored(kind, rows=1000)
    times = 2 * arrays.CHUNK // 1000
    large = analyzed(pd.concat([table.drop(columns="n")] * times), given, segments=["region"])
    assert_same(analyzed(table.assign(n=times), given, count="n", segments=["region"]), large)


def test_training_rows_change_no_choice():
    table, given = scored()
    flattered = table.assign(a=np.where(table.part == "train", table.y, table.a))
    one, other = (analyzed(each, given, partition="part") for each in (table, flattered))
    assert (one.verdict, one.best.cutoff) == (other.verdict, other.best.cutoff)
