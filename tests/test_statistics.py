"""Fit statistics against scikit-learn, scikit-uplift and published formulas."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from tables import CLASSES, analyzed, counted, scored

from reportgen.analysis.hull import upper_hull
from reportgen.analysis.ranking import PACKED_FROM, rank


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("seed", range(5))
def test_binary_statistics_agree_with_scikit_learn(seed, weight):
    table, settings = scored(seed=seed)
    result = analyzed(table, settings, weight=weight, partition="part")
    for partition, rows in table.groupby("part"):
        model, weights = result.models["b"], {"sample_weight": rows[weight] if weight else None}
        fit, acted = model.fit[partition], rows.b >= model.cutoff
        fallout, recall, _ = metrics.roc_curve(rows.y, rows.b, **weights)
        assert fit.auc == approx(metrics.roc_auc_score(rows.y, rows.b, **weights))
        assert fit.ks == approx((recall - fallout).max())
        assert fit.average_precision == approx(metrics.average_precision_score(rows.y, rows.b, **weights))
        assert fit.brier == approx(metrics.brier_score_loss(rows.y, rows.b, **weights))
        assert fit.log_loss == approx(metrics.log_loss(rows.y, rows.b, **weights))
        assert fit.f1 == approx(metrics.f1_score(rows.y, acted, **weights))
        assert fit.accuracy == approx(metrics.accuracy_score(rows.y, acted, **weights))
        assert fit.ppv == approx(metrics.precision_score(rows.y, acted, **weights))
        assert fit.specificity == approx(metrics.recall_score(rows.y, acted, pos_label=0, **weights))


@pytest.mark.parametrize("seed", range(3))
def test_auc_z_is_delongs_test_from_every_pair_of_rows(seed):
    table, settings = scored(seed=seed)
    result = analyzed(table, settings)
    other = "b" if result.verdict.model == "a" else "a"

    def wins(name):
        events, others = (table[name][table.y == label].to_numpy() for label in (1, 0))
        return (np.sign(events[:, None] - others) + 1) / 2

    gap = wins(other) - wins(result.verdict.model)
    variance = gap.mean(1).var(ddof=1) / gap.shape[0] + gap.mean(0).var(ddof=1) / gap.shape[1]
    assert result.models[other].versus_best.auc_z == approx(gap.mean() / np.sqrt(variance), rel=1e-5)


def test_regression_errors_agree_with_scikit_learn():
    table, settings = scored("regression")
    result = analyzed(table, settings, weight="w")
    fit, weights = result.models["a"].fit["all"], {"sample_weight": table.w}
    mean = np.full(len(table), np.average(table.y, weights=table.w))
    assert fit.rmse == approx(metrics.root_mean_squared_error(table.y, table.a, **weights))
    assert fit.mae == approx(metrics.mean_absolute_error(table.y, table.a, **weights))
    assert fit.r2 == approx(metrics.r2_score(table.y, table.a, **weights))
    assert result.mean_rule.mae == approx(metrics.mean_absolute_error(table.y, mean, **weights))


def test_nominal_statistics_agree_with_scikit_learn():
    table, settings = scored("nominal")
    fit, labels = analyzed(table, settings).models["a"].fit["all"], sorted(CLASSES)
    chances = table[["a" + label for label in labels]].to_numpy()
    assert fit.auc == approx(metrics.roc_auc_score(table.y, chances, multi_class="ovo"))
    assert fit.log_loss == approx(metrics.log_loss(table.y, chances))
    assert fit.accuracy == approx(np.mean(table[["a" + label for label in CLASSES]].idxmax(axis=1).str[1:] == table.y))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("wanted", [True, False])
def test_qini_agrees_with_scikit_uplift(wanted, monkeypatch):
    from sklearn.utils import extmath

    monkeypatch.setattr(
        extmath, "stable_cumsum", lambda values: np.cumsum(values, dtype=float), raising=False
    )  # which scikit-uplift imports
    from sklift.metrics import qini_auc_score

    table, settings = scored("uplift")
    expected = qini_auc_score(table.y, table.a, table.t)
    given = table if wanted else table.assign(y=1 - table.y)
    result = analyzed(given, settings, profit={"value": 10 if wanted else -10, "cost": 2.5})
    assert result.models["a"].qini == approx(expected)


def test_a_decile_edge_takes_a_tie_pro_rata():
    deciles = counted([(1, 0.8, 3), (0, 0.8, 1), (1, 0.3, 1), (0, 0.3, 5)], profit={"tp": 10, "fp": -4}).best.deciles
    assert [each.events for each in deciles] == approx([3 / 4] * 4 + [1 / 6] * 6)
    assert [each.predicted for each in deciles] == approx([0.8] * 4 + [0.3] * 6)


def test_scores_that_are_no_probabilities_only_rank():
    best = counted([(1, 720, 1), (0, 680, 1), (1, 650, 1), (0, -20, 2)], profit={"tp": 10, "fp": -4}).best
    assert (best.cutoff, best.profit) == (650, 16)
    assert best.promised_profit is best.fit["all"].brier is best.cutoffs["bayes"].cutoff is None


def test_the_fast_sort_is_exact_even_for_neighbouring_floats():
    rng = np.random.default_rng(0)
    close = 0.5 + rng.integers(0, 5000, PACKED_FROM) * np.spacing(0.5)
    scores = rng.permutation(np.r_[close, rng.normal(0, 1e6, 5000), 0.0, -0.0, 5e-324, -5e-324])
    order, keys = rank(scores)
    assert np.array_equal(-keys, np.sort(scores)[::-1])
    assert np.array_equal(scores[order], -keys)
    assert len(set(order)) == len(scores)


def test_the_hull_holds_the_best_point_for_every_slope():
    rng = np.random.default_rng(0)
    x, y = np.arange(500.0), rng.normal(0, 1, 500).cumsum()
    corners, thinned = upper_hull(x, y)
    assert not thinned
    assert {int(np.argmax(y - slope * x)) for slope in np.tan(np.linspace(-1.57, 1.57, 4000))} <= set(corners)
    assert upper_hull(np.arange(5000.0), np.sqrt(np.arange(5000.0)))[1]
