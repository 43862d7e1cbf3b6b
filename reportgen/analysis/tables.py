"""The tables and curves that are read from one model's ranking."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reportgen import result
from reportgen.analysis.arrays import first_best, ratio
from reportgen.analysis.hull import upper_hull
from reportgen.analysis.prices import ledger_of
from reportgen.analysis.terms import ACT, REST
from reportgen.analysis.tuning import Tuning
from reportgen.dataset import Array

TOP_SHARES = (0.05, 0.1, 0.2, 0.3, 0.5)
CAP_MULTIPLES = (0.5, 1, 2)
MOST = 0.9
_DRAWN_SHARES = np.r_[0.0005, 0.001, 0.002, 0.005, 0.015, np.arange(1, 101) / 100]


@dataclass(frozen=True)
class Tables:
    tuning: Tuning
    events: Callable[[Array], Array]
    sign: int  # turns a merit back into a score
    cost: float  # of the model

    def profit(self, ledger: Array) -> Array:
        prices = self.tuning.prices
        return prices.measured(ledger[:, :, ACT], prices.profit(ledger) - self.cost)

    def shown(self, cutoffs: ArrayLike) -> Array:
        """The cutoffs as scores, moved to the cap's edge where that comes first on the reported rows."""
        curve = self.tuning.reported
        positions = self.tuning.place(curve, cutoffs)
        merits = np.where(positions == curve.position(cutoffs), cutoffs, curve.cutoff(positions))
        return np.asarray(merits * self.sign + 0.0)

    def point(self, cutoff: float | None) -> result.Point:
        if cutoff is None:
            return result.Point()
        ledger = self.tuning.ledger(self.tuning.reported, self.tuning.place(self.tuning.reported, cutoff))
        acted = ledger[:, 0, ACT].sum()
        return result.Point(cutoff=cutoff * self.sign + 0.0, acted=acted, profit=float(self.profit(ledger)))

    @cached_property
    def tenths(self) -> Array:
        return self.tuning.reported.top(np.arange(11) / 10)

    @cached_property
    def by_decile(self) -> Array:
        tally = np.diff(self.tuning.reported.at(self.tenths))
        return np.where(tally[:, :1] > 1e-12 * self.tuning.reported.sample.cases, tally, 0)

    def deciles(self, **others: Array) -> list[result.Decile]:
        sample = self.tuning.reported.sample
        cases, events, total = sample.cases / 10, self.events(self.by_decile), float(self.events(sample.total))
        total = total if total > 0 else np.nan
        columns = {"events": events, "rate": events / cases, "lift": 10 * events / total}
        columns |= {"captured": events.cumsum() / total} | others
        return [
            result.Decile(cases=cases, **{key: each[tenth] for key, each in columns.items()}) for tenth in range(10)
        ]

    def slices(self, cutoff: float, tuned: bool) -> list[result.Slice]:
        """What a smaller or larger campaign would earn, and the smallest that earns most of the best profit."""
        tuning, cap = self.tuning, self.tuning.problem.cap
        curve = tuning.reported
        if cap.policy.has_cap:
            caps = [cap.times(multiple) for multiple in CAP_MULTIPLES]
            places = [float(tuning.place(curve, tuning.best(each) if tuned else cutoff, each)) for each in caps]
            kinds: list[tuple[Any, float]] = [("cap", multiple) for multiple in CAP_MULTIPLES]
        else:
            places, kinds = curve.top(TOP_SHARES).tolist(), [("share", share) for share in TOP_SHARES]
        positions, gains = tuning.allowed
        gains = gains - gains[0] - self.cost
        if gains.max() > 0:
            enough = np.argmax(gains >= MOST * gains.max() - 1e-11 * tuning.problem.stake)
            places.append(float(tuning.place(curve, tuning.cutoffs(positions, enough))))
            kinds.append(("most", MOST))
        ledger = tuning.ledger(curve, np.array(places))
        cases, profit, spent = ledger[:, 0].sum(0), self.profit(ledger), tuning.prices.spent(ledger) + self.cost
        rates, cutoffs = ratio(self.events(ledger), cases), curve.cutoff(np.array(places)) * self.sign
        returns = ratio(profit - tuning.prices.worth(tuning.ledger(curve, 0)), spent)
        return [
            result.Slice(
                basis=basis,
                size=size,
                cutoff=cutoffs[place],
                acted=cases[ACT, place],
                profit=profit[place],
                rate=rates[ACT, place],
                rest_rate=rates[REST, place],
                spent=spent[place] or None,
                return_on_spend=returns[place],
            )
            for place, (basis, size) in enumerate(kinds)
        ]

    def grid(self, marks: list[float]) -> Array:
        """Descending cutoffs that draw a curve well: by share, by score, the named ones and the peak."""
        curve = self.tuning.reported
        lowest = min(-self.tuning.curve(name).keys[-1] for name in self.tuning.problem.samples)
        low, high = -curve.keys[-1], -curve.keys[0]
        chances = min(low * self.sign, high * self.sign) >= 0 and max(low * self.sign, high * self.sign) <= 1
        even = np.arange(51) / 50 * self.sign if chances else np.linspace(low, high, 31)
        if curve is not self.tuning.chosen or self.tuning.problem.cap.policy.has_cap:
            peak = first_best(curve.along(curve.steps, self.tuning.prices.gain), self.tuning.problem.stake)
            marks = [*marks, float(curve.cutoff(curve.steps[peak]))]
        return np.unique(np.r_[np.inf, curve.cutoff(curve.top(_DRAWN_SHARES)), even, marks, lowest])[::-1]

    def curve(self, marks: list[float]) -> result.Curve:
        tuning, cutoffs, counts = self.tuning, self.grid(marks), {}
        for name in tuning.problem.samples:
            tally = tuning.curve(name).tally(tuning.curve(name).position(cutoffs))
            ledger = ledger_of(tally, tuning.curve(name).sample.total)
            counts[name] = result.Counts(
                acted=tally[:, 0].sum(0).tolist(),
                events=self.events(tally).tolist(),
                profit=None if name == "train" else self.profit(ledger).tolist(),
            )
        return result.Curve(cutoff=(cutoffs * self.sign + 0.0).tolist(), counts=counts)

    def corners(self, wanted: float, cutoff: float) -> tuple[Array, bool]:
        """The cutoffs of the convex hull on the chosen rows, and whether it was thinned."""
        curve, positions = self.tuning.chosen, self.tuning.allowed[0]
        edges, inner = curve.at(positions[[0, -1]]), positions[1:-1].astype(np.intp)

        def read(figure: Callable[[Array], Array]) -> Array:
            return np.asarray(np.r_[figure(edges)[0], curve.along(inner, figure), figure(edges)[1]])

        places, thinned = upper_hull(
            read(lambda tally: tally[:, 0].sum(0)), read(lambda tally: wanted * np.nan_to_num(self.events(tally)))
        )
        return np.unique(np.r_[self.tuning.cutoffs(positions, places), cutoff])[::-1], thinned
