"""Budgets and caps: how far down a ranking a rule may go."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.curve import Curve
from reportgen.analysis.prices import Prices
from reportgen.analysis.terms import ACT
from reportgen.dataset import Array
from reportgen.settings.schema import Policy


@dataclass(frozen=True)
class Cap:
    policy: Policy
    decision: int = ACT
    multiple: float = 1

    def times(self, multiple: float) -> "Cap":
        return replace(self, multiple=multiple)

    def limits(self, prices: Prices, cases: float) -> list[tuple[Array, float]]:
        """Each limit as the load [stratum, feature] that the decision puts on it, and the most that it bears."""
        if not self.policy.has_cap:
            return []
        spend = -prices.table("cost")[..., self.decision]
        each = np.zeros_like(spend)
        each[:, 0] = 1
        share = self.policy.max_share
        limits = [(each, share and share * cases), (each, self.policy.max_actions), (spend, self.policy.budget)]
        return [(load, most * self.multiple) for load, most in limits if most]

    def random_share(self, prices: Prices, total: Array) -> float:
        """The share of all cases that a random pick can take."""
        loads = [(float((load * total).sum()), most) for load, most in self.limits(prices, total[:, 0].sum())]
        return min([most / load for load, most in loads if load > most * (1 + 1e-12)], default=1.0)

    def window(self, curve: Curve, prices: Prices, tilt: Array | float = 1.0) -> tuple[float, float]:
        """The first and last positions allowed. A cap on the rest's decision is a floor under the top's."""
        first, last = 0.0, float(curve.size)
        for load, most in self.limits(prices, curve.sample.cases):
            over = float((load * tilt * curve.sample.total).sum()) - most
            if over > 1e-12 * most and self.decision == ACT:
                last = min(last, float(curve.reach(load * tilt, most)[0]))
            elif over > 1e-12 * most:
                first = max(first, float(curve.reach(load * tilt, over)[0]))
        return first, last
