"""A rule's profit by segment, before one-off costs."""

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.plays import Play
from reportgen.analysis.problem import Problem
from reportgen.analysis.ranges import Noise, variances, z_value
from reportgen.analysis.terms import ACT
from reportgen.dataset import Coded
from reportgen.result import Segment


def by_segment(problem: Problem, play: Play, instead: Play, segment: Coded) -> dict[str, Segment]:
    """`instead` is the naive rule that a segment would otherwise get."""
    sample, prices, count = problem.reported, problem.prices, len(segment.labels)
    groups = play.crossed(segment.codes.__getitem__, count)
    tally = sample.tally(groups, count * play.states).reshape(*sample.total.shape, count, play.states)
    ledger = (tally @ play.mix).swapaxes(2, 3)
    other = tally.sum(3)[:, :, None] * instead.mix[0][:, None]
    cases = ledger[:, 0].sum((0, 1))
    profit = prices.measured(ledger[:, :, ACT], prices.worth(ledger))
    gain = profit - prices.worth(other)

    differences = prices.slopes(ledger).swapaxes(2, 3) @ play.mix.T
    differences -= prices.slopes(other).swapaxes(2, 3) @ instead.mix.T
    differences[:, 0] -= ratio(np.nan_to_num(gain), cases, 0)[:, None]
    moments = sample.moments(groups, count * play.states)
    variance = variances(differences.reshape(*sample.total.shape, -1), moments).reshape(count, -1).sum(1)
    z = z_value(1 - (1 - problem.settings.report.confidence) / int(np.count_nonzero(cases)))  # Bonferroni
    steps = problem.comparer.steps(instead)
    acted = problem.acted(ledger)
    return {
        segment.labels[place]: Segment(
            cases=cases[place],
            acted=acted[place],
            profit=profit[place],
            gain=gain[place],
            loses=gain[place] < 0 and Noise(variance[place], *steps).around(gain[place], z).high < 0,
        )
        for place in sorted(np.flatnonzero(cases), key=lambda place: segment.labels[place])
    }
