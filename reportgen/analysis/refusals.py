"""Inputs that would give a believable wrong report. Each refusal names the likely slip."""

import numpy as np

from reportgen.analysis.contest import Contest
from reportgen.analysis.multiclass import class_ranking
from reportgen.analysis.problem import Problem
from reportgen.analysis.ranges import Comparer
from reportgen.analysis.sample import Sample, outcome_of
from reportgen.analysis.terms import ACT, REST
from reportgen.errors import InputError
from reportgen.settings.labels import find

GIVEAWAY = 0.98


def refuse_amounts(problem: Problem) -> None:
    if not problem.prices.experiment:
        _refuse_reversed(problem)
        _refuse_no_choice(problem)
    elif not problem.outlook.matrix[1, ACT]:
        raise InputError("the outcome is worth 0, so treating can gain nothing. Give value, or per_unit, a worth.")
    if problem.outlook.known:
        _refuse_giveaway(problem)


def _refuse_reversed(problem: Problem) -> None:
    settings, matrix = problem.settings, problem.outlook.matrix
    given, other = ("[loss]", "[profit]") if settings.loss else ("[profit]", "[loss]")
    if settings.matrix.decisions:
        own = [find(label, problem.terms.decisions) for label in problem.classes]
        reversed_ = all(
            place is not None and row[place] < row.max() and row[place] == row.min()
            for place, row in zip(own, matrix, strict=True)
        )
    else:
        gains = matrix[:, ACT] - matrix[:, REST]
        reversed_ = settings.kind == "binary" and gains[1] < 0 < gains[0]
    if reversed_:
        raise InputError(
            f"wrong predictions would pay more than right ones. Is this a {other[1:-1]} matrix given as {given}? "
            f"Put it under {other}, or change its signs."
        )


def _refuse_no_choice(problem: Problem) -> None:
    settings, names = problem.settings, problem.terms.decisions
    always = np.ones(len(names), bool)
    for name in {problem.dataset.chosen_on, problem.dataset.reported_on}:
        for _, count, _, worth in Comparer(problem.samples[name], problem.prices).kinds_of_row():
            always &= ((worth >= worth.max(0)) | np.equal(count, 0)).all(1)
    if settings.policy.has_cap and not always.all():
        always[problem.cap.decision] = False
    if settings.profit.fixed_cost:
        always &= np.isin(np.arange(len(names)), problem.terms.idle)
    if not always.any():
        return
    cells = bool(settings.matrix.cells)
    if settings.matrix.decisions:
        fault = f'"{names[int(np.argmax(always))]}" is at least as good as any other decision on every row'
        slip = "Is a cost missing its minus sign?"
    elif always[REST]:
        fault = "acting never pays, even where the model is right"
        slip = "Check that tp is above fn." if cells else "Check that what an action brings is above its cost."
    else:
        fault = "acting is at least as good as not acting on every row"
        slip = "Give the cost of an action (--cost), or a cap."
        if cells:
            slip = f"Is fp, what a wasted action costs, missing{'' if settings.loss else ' its minus sign'}?"
    raise InputError(f"under these amounts {fault}, so no model can help. {slip}")


def _refuse_giveaway(problem: Problem) -> None:
    sample = problem.chosen
    outcome = outcome_of(sample.rows)
    for column in sample.rows.amounts:
        values = sample.rows.amounts[column]
        groups = [outcome == place for place in range(len(problem.classes))] or [outcome == 0]
        empty_for_one = any(
            group.any() and not group.all() and not values[group].any() and np.mean(values[~group] != 0) > 0.5
            for group in groups
        )
        if empty_for_one or (sample.evidence.sum() >= 20 and _predicts(problem, column)):
            raise InputError(
                f'column "{column}" gives the outcome away, so it cannot have been known before deciding. '
                "Remove policy.amounts_known, or use an amount that was."
            )


def _predicts(problem: Problem, column: str) -> bool:
    rows = problem.chosen.rows
    values, outcome = rows.amounts[column], outcome_of(rows)
    if not problem.classes:
        return bool(np.ptp(values) and np.ptp(outcome) and abs(np.corrcoef(values, outcome)[0, 1]) > GIVEAWAY)
    sample = Sample(rows, outcome, len(problem.classes), [None], None, None)
    for place in np.flatnonzero(sample.evidence >= 5).tolist():
        areas = np.delete(class_ranking(sample, values, place)[0], place)
        if (areas > GIVEAWAY).all() or (areas < 1 - GIVEAWAY).all():
            return True
    return False


def refuse_wrong_event(contest: Contest) -> None:
    problem = contest.problem
    limits = [entry.profile.fit[problem.dataset.chosen_on].auc_high for entry in contest.entries.values()]
    if all(limit is not None and limit < 0.5 for limit in limits):
        other, event = problem.classes
        raise InputError(
            f'every model ranks backwards for the event "{event}": high scores go with "{other}". '
            f'If the scores predict "{other}", set event = "{other}" (--event); '
            'if low scores mean the event, give each model direction = "low".'
        )
