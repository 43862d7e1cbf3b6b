"""The most that any rule could earn if every outcome were known."""

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.problem import Problem
from reportgen.analysis.ranges import row_worth


def perfect_profit(problem: Problem) -> float | None:
    """None for an experiment, where no row shows both of its outcomes."""
    sample, prices, cap = problem.reported, problem.prices, problem.cap
    if prices.experiment:
        return None
    stratum, cases = np.arange(sample.strata), sample.total[:, 0]
    if len(sample.features) > 1:
        stratum, cases = sample.stratum, sample.weights(slice(None)) * np.ones(sample.rows.size)
    worth = row_worth(prices.payoff, stratum, sample.features, slice(None))
    uncapped = np.delete(worth, cap.decision, axis=0).max(0)
    lead = worth[cap.decision] - uncapped
    helps = np.flatnonzero(lead > 0)
    leads = lead[helps] * cases[helps]
    gains = [leads.sum()]
    for load, most in cap.limits(prices, sample.cases):  # the best return first, as in a fractional knapsack
        loads = row_worth(load[..., None], stratum, sample.features, slice(None))[0][helps] * cases[helps]
        order = np.argsort(ratio(loads, leads, 0))
        gains.append(np.interp(most, np.r_[0, loads[order].cumsum()], np.r_[0, leads[order].cumsum()]))
    active = (uncapped * cases).sum() + min(gains) - prices.values.get("fixed_cost", 0)
    idle = [(worth[decision] * cases).sum() for decision in problem.terms.idle if decision != cap.decision]
    return float(max([active, *idle]))
