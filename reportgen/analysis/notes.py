"""Caveats that apply to this run. Each has a stable code; `presenting` words it."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.contest import Contest
from reportgen.analysis.kinds.ranked import Ranked
from reportgen.analysis.problem import Problem
from reportgen.analysis.sample import outcome_of
from reportgen.analysis.terms import ACT, CELLS, EVENT
from reportgen.result import Fit, Model, Note, Provenance
from reportgen.settings.labels import find, fold
from reportgen.settings.schema import Amount, Profit

OVERFIT = {"auc": 0.05, "r2": 0.1, "qini": 0.1}
LEAK = 0.98
FEW_EVENTS = 30
PROMISE = 0.25
APPROVALS = ("approve", "accept", "grant", "lend")


def notes(contest: Contest, models: dict[str, Model], provenance: Provenance) -> list[Note]:
    found = [note for rule in (_leak, _backwards, _few_events, _double_count) for note in rule(contest, models)]
    if dropped := provenance.rows_dropped:
        share = dropped / provenance.rows_read
        found.append(Note(code="rows_dropped", figures=[dropped, share], page_one=share >= 0.01))
    if repeated := provenance.rows_repeating_an_id:
        found.append(Note(code="repeated_ids", figures=[repeated], page_one=repeated >= 0.01 * provenance.rows_read))
    if provenance.unused:
        found.append(Note(code="unused_column", names=provenance.unused, page_one=True))
    return found + [note for rule in (_losing_segments, _overfit, _promise, _context) for note in rule(contest, models)]


def _quality(fit: Fit) -> tuple[str, float]:
    return next(((key, value) for key in OVERFIT if (value := getattr(fit, key)) is not None), ("auc", np.nan))


def _overfit(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    for name, model in models.items():
        holdout = model.fit[contest.problem.dataset.reported_on]
        (key, trained), (_, held_out) = _quality(model.fit.get("train", Fit())), _quality(holdout)
        if trained - held_out > OVERFIT[key] and trained > (holdout.auc_high or -np.inf):
            yield Note(code="overfit", names=[name, key], figures=[trained, held_out])


def _leak(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    for name, model in models.items():
        key, quality = _quality(model.fit[contest.problem.dataset.reported_on])
        if quality >= LEAK:
            yield Note(code="leak", names=[name, key], figures=[quality], page_one=name == contest.best)


def _backwards(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    for name, model in models.items():
        fit = model.fit[contest.problem.dataset.reported_on]
        if fit.auc is not None and (fit.auc + 0.1 if fit.auc_high is None else fit.auc_high) < 0.5:
            yield Note(code="backwards", names=[name], figures=[fit.auc], page_one=True)


def _few_events(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    problem = contest.problem
    rows, classes = problem.reported.rows, problem.classes
    outcome = outcome_of(rows)
    if problem.settings.kind in ("binary", "nominal"):
        seen = problem.reported.evidence
    else:
        seen = np.bincount(outcome != 0, rows.count, 2)
    rarest = int(np.argmin(seen)) if classes else 1
    if seen[rarest] < FEW_EVENTS:
        yield Note(code="few_events", names=list(classes[rarest : rarest + 1]), figures=[seen[rarest]], page_one=True)


def _promise(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    problem = contest.problem
    nothing = contest.naive[problem.naive_names[(*problem.terms.idle, 0)[0]]]
    for name, model in models.items():
        if isinstance(contest.kind, Ranked) and contest.kind.is_rule(name):
            continue  # a business rule promises nothing
        gap = abs((model.profit if model.promised_profit is None else model.promised_profit) - model.profit)
        if gap > max(PROMISE * abs(model.profit - float(problem.prices.profit(nothing.ledger))), 1e-9 * problem.stake):
            noise = problem.comparer.noise(contest.entries[name].play, nothing)
            if gap > np.sqrt(noise.variance) * problem.z:
                yield Note(code="promise", names=[name], figures=[model.promised_profit or 0, model.profit])


def _losing_segments(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    for column, segments in models[contest.best].segments.items():
        if losing := {label: segment.gain or 0 for label, segment in segments.items() if segment.loses}:
            yield Note(code="segment_loses", names=[column, *losing], figures=[sum(losing.values())], page_one=True)


def _double_count(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    """A gain when acting beside a loss of like size when not: often the same benefit, entered twice."""
    problem, matrix = contest.problem, contest.problem.settings.matrix
    if problem.settings.kind != "binary" or not (matrix.cells or matrix.decisions):
        return
    cells = problem.prices.table("cell", *CELLS)
    means = np.einsum("cfd,cf->cd", cells, problem.chosen.total / problem.chosen.total[:, :1])
    for outcome, worth in reversed(list(enumerate(means))):
        likeness = 10 if outcome == EVENT and matrix.cells else 1.25
        if worth.min() < 0 < worth.max() and 1 / likeness <= -worth.min() / worth.max() <= likeness:
            term = next(t for t in problem.terms.items if (t.decision, t.outcome) == (int(np.argmin(worth)), outcome))
            once = Contest(
                Problem(problem.dataset, problem.settings.with_amounts(_without(problem, term.factors[0]))), False
            )
            now, then = contest.summary(), once.summary()
            same = (now.outcome, now.model, now.acted) == (then.outcome, then.model, then.acted)
            yield Note(code="double_count", names=[term.factors[0]], alternative=then, page_one=not same)
            return


def _without(problem: Problem, key: str) -> Profit:
    amount = problem.terms.amounts[key]
    if amount.decision is None:
        return Profit.model_validate({key: 0.0})
    row: dict[str, Amount] = (problem.settings.matrix.decisions or {})[amount.decision]
    label = list(row)[find(amount.outcome or "", list(row)) or 0]
    return Profit(decisions={amount.decision: {label: 0.0}})


def _context(contest: Contest, models: dict[str, Model]) -> Iterator[Note]:
    problem = contest.problem
    champion = problem.settings.policy.champion
    if champion and not contest.entries[champion].held:
        yield Note(code="champion_tuned", names=[champion])
    if any(fold(name).startswith(APPROVALS) for name in problem.settings.matrix.decisions or ()):
        yield Note(code="past_approvals", page_one=True)
    for name, entry in contest.entries.items():
        if np.isnan(problem.prices.measured(entry.play.ledger[:, :, ACT], 0)):
            yield Note(code="unmeasured", names=[name], page_one=name == contest.best)
