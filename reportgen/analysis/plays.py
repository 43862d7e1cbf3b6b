"""A rule, applied to the rows of a sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.caps import Cap
from reportgen.analysis.prices import Prices
from reportgen.dataset import Array


@dataclass(frozen=True)
class Play:
    """Each row is in a state, and each state gets a mix of the decisions: one of them, except in a tie at a cap."""

    state: Array | None  # None: all rows alike
    mix: Array  # [state, decision]
    ledger: Array

    @property
    def states(self) -> int:
        return len(self.mix)

    def state_of(self, part: slice) -> Array:
        return np.zeros(1, np.uint8) if self.state is None else self.state[part]

    def crossed(self, codes: Callable[[slice], Array], count: int) -> Callable[[slice], Array]:
        """Groups for each of so many codes and each state."""
        kind = np.min_scalar_type(count * self.states)
        return lambda part: codes(part).astype(kind) * self.states + self.state_of(part)


def naive_plays(total: Array, prices: Prices, cap: Cap) -> list[Play]:
    """Each decision for everybody. A capped one goes to a random pick, and the others get the best alternative."""
    mixes = np.eye(len(prices.terms.decisions))
    share = cap.random_share(prices, total)
    if share < 1:
        alone = prices.profit(total[..., None, None] * mixes)
        alone[cap.decision] = -np.inf
        mixes[cap.decision] = share * mixes[cap.decision] + (1 - share) * mixes[np.argmax(alone)]
    return [Play(None, mix[None], total[..., None] * mix) for mix in mixes]
