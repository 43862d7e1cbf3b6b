"""One model's ranking on the chosen and the reported rows, and the cutoffs that can be picked on it.

Cutoffs here are merits: scores turned so that the highest comes first. Infinity is nobody.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from reportgen.analysis.arrays import first_best
from reportgen.analysis.caps import Cap
from reportgen.analysis.crossfit import Blocks, Candidates, shortlist
from reportgen.analysis.curve import Curve
from reportgen.analysis.plays import Play
from reportgen.analysis.prices import ledger_of
from reportgen.analysis.problem import Problem
from reportgen.dataset import Array, Rows


class Tuning:
    def __init__(self, problem: Problem, merit: Callable[[Rows], Array], stops: Callable[[Curve], Array]) -> None:
        self.problem, self.prices = problem, problem.prices
        self._merit, self._stops = merit, stops
        self._curves: dict[str, Curve] = {}
        self._windows: dict[tuple[Curve, float], tuple[float, float]] = {}
        self.chosen, self.reported = self.curve(problem.dataset.chosen_on), self.curve(problem.dataset.reported_on)

    def curve(self, partition: str) -> Curve:
        if partition not in self._curves:
            sample = self.problem.samples[partition]
            self._curves[partition] = Curve(sample, self._merit(sample.rows))
        return self._curves[partition]

    def window(self, curve: Curve, cap: Cap | None = None) -> tuple[float, float]:
        cap = cap or self.problem.cap
        if (curve, cap.multiple) not in self._windows:
            self._windows[curve, cap.multiple] = cap.window(curve, self.prices)
        return self._windows[curve, cap.multiple]

    def place(self, curve: Curve, cutoffs: ArrayLike, cap: Cap | None = None) -> Array:
        """Where cutoffs stop on a curve, within the cap."""
        return np.asarray(np.clip(curve.position(cutoffs), *self.window(curve, cap)))

    def ledger(self, curve: Curve, positions: ArrayLike) -> Array:
        return ledger_of(curve.at(positions), curve.sample.total)

    @cached_property
    def _gains(self) -> tuple[Array, Array]:
        stops = self._stops(self.chosen)
        return stops, self.chosen.along(stops, self.prices.gain)

    def rules(self, cap: Cap | None = None) -> tuple[Array, Array]:
        """Every position worth trying on the chosen rows, fewest actions first, and what it gains over nobody."""
        stops, gains = self._gains
        edges = np.array(self.window(self.chosen, cap))
        inside = slice(stops.searchsorted(edges[0], "right"), stops.searchsorted(edges[1], "left"))
        at_edges = self.prices.gain(self.chosen.at(edges))
        positions, gains = np.r_[edges[0], stops[inside], edges[1]], np.r_[at_edges[0], gains[inside], at_edges[1]]
        if self.prices.values.get("fixed_cost"):  # only the first and the last rule can escape it
            gains[1:-1] -= self.prices.values["fixed_cost"]
            gains[[0, -1]] -= self.prices.fixed(self.ledger(self.chosen, edges))
        return positions, gains

    @cached_property
    def allowed(self) -> tuple[Array, Array]:
        return self.rules()

    def cutoffs(self, positions: Array, places: ArrayLike) -> Array:
        """The cutoffs of some of `rules`. The first rule is nobody, which a floor lifts by itself."""
        return np.where(np.equal(places, 0), np.inf, self.chosen.cutoff(positions[np.asarray(places)]))

    def best(self, cap: Cap | None = None) -> float:
        positions, gains = self.rules(cap) if cap else self.allowed
        return float(self.cutoffs(positions, first_best(gains, self.problem.stake)))

    def play(self, position: float) -> Play:
        curve = self.reported
        cutoff, share = curve.cutoff(position), float(curve.tie(position)[2])
        state, mix = (curve.scores >= cutoff).view(np.uint8), np.eye(2)
        if 0 < share < 1:
            state, mix = state + (curve.scores == cutoff), np.vstack([mix, [1 - share, share]])
        return Play(state, mix, self.ledger(curve, position))

    def candidates(self, blocks: Blocks, only: float | None) -> Candidates:
        """The rules that cross-fitting may pick: one cutoff, or all that might win."""
        curve = self.chosen
        if only is None:
            positions, gains = self.allowed
            positions = positions[shortlist(gains, first_best(gains, self.problem.stake), blocks.reach)]
        else:
            positions = self.place(curve, [only])
        start, end, share = curve.tie(positions)
        start = np.where(share == 1, end, start)
        edges = np.unique(np.r_[start, end])
        stretch = (curve.scores < curve.cutoff(edges[-1])) * np.uint8(len(edges))
        stretch[curve.order[edges[0] : edges[-1]]] = np.repeat(np.arange(1, len(edges), dtype=np.uint8), np.diff(edges))
        above = blocks.tally(stretch, len(edges) + 1).cumsum(2)
        acted = above[:, :, edges.searchsorted(start)] * (1 - share[:, None])
        acted += above[:, :, edges.searchsorted(end)] * share[:, None]
        ledgers = self.ledger(curve, positions)
        by_block = np.stack([blocks.total[:, :, None] - acted, acted], axis=2)
        return Candidates(self.prices.profit(ledgers), blocks.noise(ledgers, by_block))
