"""The whole analysis, gathered into the result."""

from functools import partial

import numpy as np

from reportgen import result
from reportgen.analysis import gates
from reportgen.analysis.arrays import in_parallel, ratio
from reportgen.analysis.contest import Contest
from reportgen.analysis.discrimination import standard_error
from reportgen.analysis.hindsight import perfect_profit
from reportgen.analysis.kinds.ranked import Ranked
from reportgen.analysis.notes import notes
from reportgen.analysis.problem import Problem
from reportgen.analysis.refusals import refuse_amounts, refuse_wrong_event
from reportgen.analysis.segments import by_segment
from reportgen.analysis.sensitivity import sensitivity
from reportgen.analysis.terms import ACT, EVENT, NON_EVENT
from reportgen.dataset import Dataset
from reportgen.settings.schema import Settings


def hold_contest(dataset: Dataset, settings: Settings) -> Contest:
    problem = Problem(dataset, settings)
    refuse_amounts(problem)
    contest = Contest(problem, describe=True)
    refuse_wrong_event(contest)
    return contest


def conclude(
    contest: Contest, provenance: result.Provenance, published: Settings, previous: result.Result | None
) -> result.Result:
    """`published` are the settings as the report is to show them."""
    problem, kind = contest.problem, contest.kind
    dataset, settings, verdict = problem.dataset, problem.settings, contest.verdict
    names = list(contest.entries)
    models = dict(zip(names, in_parallel(partial(_model, contest), names, problem.reported.rows.size), strict=True))
    found = result.Result(
        kind=settings.kind,
        chosen_on=dataset.chosen_on,
        reported_on=dataset.reported_on,
        cases=problem.reported.cases,
        verdict=verdict,
        naive={
            name: result.Naive(profit=contest.naive_profits[name], share=play.mix[0, place])
            for place, (name, play) in enumerate(contest.naive.items())
        },
        perfect=result.Perfect(profit=perfect_profit(problem)),
        models=models,
        notes=notes(contest, models, provenance),
        sensitivity=sensitivity(contest),
        scenarios={
            name: Contest(Problem(dataset, settings.with_amounts(changes)), describe=False).summary()
            for name, changes in settings.scenarios.items()
        },
        classes=list(problem.classes),
        decisions=problem.terms.decisions,
        partitions={
            name: result.Totals(
                rows=sample.evidence.sum(),
                cases=sample.cases,
                events=float(kind.events(sample.total)) if isinstance(kind, Ranked) else None,
            )
            for name, sample in problem.samples.items()
        },
        amounts=problem.terms.amounts,
        lines=_lines(problem),
        what_if=_what_if(contest),
        settings=published,
        provenance=provenance,
        **kind.extras(),
    )
    if previous:
        found = found.model_copy(update={"changes": gates.changes(previous, found)})
    return found.model_copy(update={"checks": gates.checks(found)})


def _model(contest: Contest, name: str) -> result.Model:
    problem, entry, profit = contest.problem, contest.entries[name], contest.profit(name)
    prices, ledger, decisions = problem.prices, entry.play.ledger, problem.terms.decisions
    quantities, cost = prices.quantities(ledger), problem.model_cost(name)
    instead = problem.naive_names[problem.terms.idle[0]] if problem.terms.idle else contest.best_naive
    outcomes = () if prices.experiment else problem.classes
    money = (prices.payoff * ledger).sum(1)
    missed = np.einsum("cfe,cfd->cde", prices.payoff, ledger).max(2) - money
    return result.Model(
        **dict(entry.profile),
        acted=float(problem.acted(ledger)),
        profit=profit,
        profit_per_case=profit / problem.reported.cases,
        optimism=contest.optimism(name),
        expected_profit=contest.expected_profit(name),
        spent=float(prices.spent(ledger)) + cost,
        fixed_cost=float(prices.fixed(ledger)),
        model_cost=cost,
        versus_naive=contest.versus_naive(name),
        versus_best=None if name == contest.best else _versus_best(contest, name),
        decisions=dict(zip(decisions, ledger[:, 0].sum(0), strict=True)),
        cells={
            decision: {
                outcome: result.Cell(
                    cases=ledger[row, 0, column], profit=money[row, column], missed=missed[row, column]
                )
                for row, outcome in enumerate(outcomes)
            }
            for column, decision in enumerate(decisions)
        },
        quantities=quantities.tolist(),
        money=(quantities * [prices.rate(term) for term in problem.terms.items] + 0.0).tolist(),
        segments={
            column: by_segment(problem, entry.play, contest.naive[instead], segment)
            for column, segment in problem.reported.rows.segments.items()
        },
    )


def _versus_best(contest: Contest, name: str) -> result.Versus:
    ours, theirs, auc_z = contest.entries[name], contest.entries[contest.best], None
    if ours.placements is not None:
        aucs = [entry.profile.fit[contest.problem.dataset.reported_on].auc or 0 for entry in (ours, theirs)]
        auc_z = float(ratio(aucs[0] - aucs[1], standard_error(ours.placements, theirs.placements)))
    return result.Versus(**dict(contest.versus_best(name)), auc_z=auc_z)


def _lines(problem: Problem) -> list[result.Line]:
    terms = problem.terms
    return [
        result.Line(
            decision=terms.decisions[term.decision],
            outcome=None if term.outcome is None else problem.classes[term.outcome],
            sign=term.sign,
            amounts=list(term.factors),
            unit="money" if (feature := terms.features[term.feature]).amount else ("cases", "outcome")[feature.power],
        )
        for term in terms.items
    ]


def _what_if(contest: Contest) -> result.WhatIf:
    problem, kind, policy = contest.problem, contest.kind, contest.problem.settings.policy
    terms = problem.terms
    plain = isinstance(kind, Ranked) and not any(feature.amount for feature in terms.features)
    favours_high = None
    if isinstance(kind, Ranked) and plain:  # one more event, or unit of the outcome, among those acted on
        step = np.zeros_like(problem.prices.payoff)
        if problem.settings.kind == "binary":
            step[[EVENT, NON_EVENT], 0] = [[-1, 1], [1, -1]]
            favours_high = problem.prices.quantities(step).tolist()
        else:
            favours_high = [kind.wanted * terms.features[term.feature].power for term in terms.items]
    ledgers = [
        np.stack([play.ledger for play in plays], -1) for plays in (contest.naive_choices, contest.naive.values())
    ]
    options = kind.options(*ledgers, acted=ledgers[1][:, 0, ACT].sum(0))
    spending = [term.factors[0] for term in terms.items if (term.role, term.decision) == ("cost", problem.cap.decision)]
    return result.WhatIf(
        rechooses=plain and policy.rule != "bayes",
        locked=spending if policy.budget else [],
        favours_high=favours_high,
        naive=dict(zip(contest.naive, options, strict=True)),
    )
