"""A decision for each row, under a model's rule or a naive one, within the cap."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.contest import Contest
from reportgen.analysis.kinds.base import Advice
from reportgen.analysis.problem import Problem
from reportgen.analysis.ranges import row_worth
from reportgen.analysis.sample import sample_of
from reportgen.analysis.terms import per_row
from reportgen.dataset import Array, Coded, Decisions, Rows
from reportgen.errors import InputError, suggestion

SEED = 1


def deciding_model(contest: Contest, model: str | None) -> str:
    """The one asked for, or else the one that page one advises."""
    if model is not None and model not in contest.entries:
        raise InputError(f'there is no model "{model}". {suggestion(model, contest.entries)}')
    kept = contest.problem.settings.policy.champion if contest.verdict.keep_champion else None
    return model or kept or contest.best


def decide(contest: Contest, new: Rows | None, model: str | None) -> Decisions:
    """For new rows, which are the campaign itself; or else for the reported rows, which stand for it."""
    problem, verdict, name = contest.problem, contest.verdict, deciding_model(contest, model)
    if new and problem.settings.kind in ("binary", "nominal") and contest.kind.believes(name):
        scores = new.scores[name].values
        if scores.min() < 0 or scores.max() > 1:
            raise InputError(
                f'the new scores of "{name}" run from {scores.min():g} to {scores.max():g}, but its rule was made for '
                "scores in 0..1. Give them on that scale."
            )
    rows = new or problem.dataset.partitions[problem.dataset.reported_on]
    advice = contest.entries[name].advise(rows)
    by_model = model is not None or verdict.keep_champion or verdict.outcome != "naive"
    if not by_model:
        advice = _naive(contest, advice)
    cases = np.ones(rows.size) if rows.count is None else rows.count
    if new is None and problem.cap.policy.has_cap:
        sample = sample_of(rows, [problem.terms.features[0]], problem.settings, problem.classes)
        standing_for = sample.weights(slice(None)) * np.ones(rows.size)
    else:
        standing_for = cases
    decision = _within_cap(problem, advice, rows, standing_for)

    names, each = problem.terms.decisions, np.arange(rows.size)
    expected = np.full((len(names), rows.size), np.nan) if advice.expected is None else advice.expected * cases
    columns: dict[str, Array | Coded] = {"decision": Coded(decision, tuple(names))}
    columns["expected_profit"] = expected[decision, each]
    if rows.outcome is not None and not problem.prices.experiment:
        sample = sample_of(rows, problem.terms.features, problem.settings, problem.classes)
        worth = row_worth(problem.prices.payoff, sample.stratum, sample.features, slice(None)) * cases
        if rows.unknown is not None:
            worth[:, rows.unknown] = np.nan
        columns |= {"realised_profit": worth[decision, each], "best_profit": worth.max(0)}
    columns |= {f"expected_profit_{option}": values for option, values in zip(names, expected, strict=True)}
    return Decisions(name if by_model else verdict.naive, by_model, rows.dropped, columns | advice.labels)


def _naive(contest: Contest, advice: Advice) -> Advice:
    place = list(contest.naive).index(contest.best_naive)
    mix = contest.naive[contest.best_naive].mix[0].copy()
    mix[place] = -1
    everyone, others = (np.full_like(advice.decision, decision) for decision in (place, np.argmax(mix)))
    return replace(advice, decision=everyone, priority=np.zeros(len(everyone)), fallback=others)


def _within_cap(problem: Problem, advice: Advice, rows: Rows, cases: Array) -> Array:
    """The highest priorities keep the capped decision while it fits; a seeded pick orders the ties."""
    limits = problem.cap.limits(problem.prices, float(cases.sum()))
    if not limits:
        return advice.decision
    queue = np.random.default_rng(SEED).permutation(np.flatnonzero(advice.decision == problem.cap.decision))
    queue = queue[np.argsort(-advice.priority[queue], kind="stable")]
    fits = len(queue)
    for load, most in limits:
        loads = np.zeros(rows.size)
        for rate, feature in zip(load[0], problem.terms.features, strict=True):
            if rate:
                loads += rate * cases * (per_row(feature.amount, rows) if feature.amount else 1)
        fits = min(fits, int(loads[queue].cumsum().searchsorted(most * (1 + 1e-9), "right")))
    decision = advice.decision.copy()
    decision[queue[fits:]] = advice.fallback[queue[fits:]]
    return decision
