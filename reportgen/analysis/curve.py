"""Running sums down a ranking. Every cutoff, decile and curve is read from them.

A position is a number of rows from the top. Inside a run of equal scores it means that share of each of them.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from reportgen.analysis.arrays import chunks, ratio
from reportgen.analysis.ranking import rank
from reportgen.analysis.sample import Sample
from reportgen.dataset import Array

_PROBES = np.arange(17)


class Curve:
    """For a sample of two strata, ranked by scores of which the highest come first."""

    def __init__(self, sample: Sample, scores: Array) -> None:
        self.sample, self.scores, self.size = sample, scores, len(scores)
        self.order, self.keys = rank(scores)
        self.second = np.empty(self.size, bool)  # whether each ranked row is of stratum 1
        self.seconds = np.zeros(self.size + 1, self.order.dtype)  # how many such rows stand above each position
        for part in chunks(self.size):
            self.second[part] = sample.stratum.take(self.order[part])
            self.seconds[1:][part] = self.second[part].cumsum(dtype=self.order.dtype) + self.seconds[part.start]
        self._sums: list[list[Array | None]] = [[None], [None]]
        if any(values is not None for values in sample.summands):
            members = self.order.compress(~self.second), self.order.compress(self.second)
            self._sums = [[_running(values, rows) for values in sample.summands] for rows in members]

    def tally(self, positions: Array) -> Array:
        """Of the rows above whole positions."""
        seconds = self.seconds[positions]
        tally = np.empty((2, len(self._sums[0]), *seconds.shape))
        for stratum, count in enumerate((positions - seconds, seconds)):
            for feature, sums in enumerate(self._sums[stratum]):
                tally[stratum, feature] = (count if sums is None else sums[count]) * self.sample.scale[stratum]
        return tally

    def along(self, positions: Array, read: Callable[[Array], Array]) -> Array:
        """A figure of the tally at each of very many whole positions."""
        found = np.empty(len(positions))
        for part in chunks(len(positions)):
            found[part] = read(self.tally(positions[part]))
        return found

    def tie(self, positions: ArrayLike) -> tuple[Array, Array, Array]:
        """The run of equal scores that each position ends in: its start, its end and the share of it taken."""
        keys = self.keys[np.maximum(np.ceil(positions).astype(np.intp) - 1, 0)]
        start, end = self.keys.searchsorted(keys, "left"), self.keys.searchsorted(keys, "right")
        return start, end, (np.asarray(positions) - start) / (end - start)

    def at(self, positions: ArrayLike) -> Array:
        """The tally above any positions, with ties taken pro rata."""
        start, end, share = self.tie(positions)
        return np.asarray(self.tally(start) * (1 - share) + self.tally(end) * share)

    def position(self, cutoffs: ArrayLike) -> Array:
        return np.asarray(self.keys.searchsorted(np.negative(cutoffs), "right"))

    def cutoff(self, positions: ArrayLike) -> Array:
        """The lowest score acted on; infinite for nobody."""
        rows = np.ceil(positions).astype(np.intp)
        return np.where(rows > 0, -self.keys[rows - 1], np.inf)

    def reach(self, load: Array, targets: ArrayLike) -> Array:
        """The positions at which a load [stratum, feature] adds up to each target."""

        def running(positions: Array) -> Array:
            return np.asarray(np.einsum("cf,cf...->...", load, self.tally(positions)))

        goals = np.atleast_1d(np.asarray(targets, float))
        each, low, high = np.arange(len(goals)), np.zeros(len(goals), np.intp), np.full(len(goals), self.size)
        while (high - low > 1).any():
            probes = low[:, None] + (high - low)[:, None] * _PROBES // _PROBES[-1]
            short = np.clip((running(probes) < goals[:, None]).sum(1), 1, _PROBES[-1])
            low, high = probes[each, short - 1], probes[each, short]
        start, end, _ = self.tie(high)
        before = running(start)
        share = ratio(goals - before, running(end) - before, 1)
        share = np.where(share > 1 - 1e-9, 1, np.where(share < 1e-9, 0, share))
        return np.asarray(start + (end - start) * share)

    def top(self, shares: ArrayLike) -> Array:
        """The positions that hold these shares of all cases."""
        load = np.zeros_like(self.sample.total)
        load[:, 0] = 1
        return self.reach(load, np.multiply(shares, self.sample.cases))

    def sum_above(self, positions: Array, of_scores: Callable[[Array], Array]) -> Array:
        """The weighted sum of a function of the scores, above each of a few positions."""
        start, end, share = self.tie(positions)
        edges = np.unique(np.r_[0, start, end])
        sums = np.zeros(len(edges))
        for place in range(1, len(edges)):
            keys, rows = (ranked[edges[place - 1] : edges[place]] for ranked in (self.keys, self.order))
            for part in chunks(len(rows)):
                sums[place] += (of_scores(-keys[part]) * self.sample.weights(rows[part])).sum()
        sums = sums.cumsum()
        return np.asarray(sums[edges.searchsorted(start)] * (1 - share) + sums[edges.searchsorted(end)] * share)

    @cached_property
    def steps(self) -> Array:
        """The end of every run of equal scores."""
        last = np.ones(self.size + 1, bool)
        last[0] = False
        np.not_equal(self.keys[1:], self.keys[:-1], out=last[1:-1])
        return np.flatnonzero(last)

    @cached_property
    def event_steps(self) -> tuple[Array, Array]:
        """The start and end of every run of equal scores that holds a row of stratum 1."""
        rows = np.flatnonzero(self.second)
        keys = self.keys[rows]
        rows = rows[np.r_[True, keys[1:] != keys[:-1]]] if len(rows) else rows
        return self._run_edge(rows, -1), self._run_edge(rows, 1)

    def _run_edge(self, rows: Array, step: int) -> Array:
        """Where these rows' runs of equal scores start (-1) or end (1). Most are short: walk first, then search."""
        keys, edges, tied = self.keys[rows], rows + (step > 0), np.arange(len(rows))
        for distance in (1, 2, 3):
            tied = tied[self.keys.take(rows[tied] + step * distance, mode="clip") == keys[tied]]
            edges[tied] += step
        edges[tied] = self.keys.searchsorted(keys[tied], "right" if step > 0 else "left")
        return np.asarray(edges.clip(0, self.size))


def _running(values: Array | None, rows: Array) -> Array | None:
    if values is None:
        return None
    sums = np.zeros(len(rows) + 1)
    for part in chunks(len(rows)):
        sums[1:][part] = values.take(rows[part])
    return np.cumsum(sums, out=sums)
