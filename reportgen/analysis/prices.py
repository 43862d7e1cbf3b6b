"""What a tally is worth. A ledger is a tally by decision: [stratum, feature, decision, ...]."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.terms import ACT, REST, Term, Terms
from reportgen.dataset import Array

CONTROL, TREATED = 0, 1


@dataclass(frozen=True)
class Prices:
    terms: Terms
    values: dict[str, float]
    strata: int
    experiment: bool

    def changed(self, key: str, value: float) -> "Prices":
        return replace(self, values=self.values | {key: value})

    def rate(self, term: Term) -> float:
        rate = term.sign
        for key in term.factors:
            rate *= self.values[key]
        return rate

    def table(self, *roles: str) -> Array:
        """[stratum, feature, decision]: the worth of a unit, from all terms or from those of some roles."""
        table = np.zeros((self.strata, len(self.terms.features), len(self.terms.decisions)))
        for term in self.terms.items:
            if not roles or term.role in roles:
                table[_strata(term), term.feature, term.decision] += self.rate(term)
        return table

    @cached_property
    def payoff(self) -> Array:
        return self.table()

    @cached_property
    def _caused(self) -> list[int]:
        """The features of which an experiment counts only what the action caused."""
        return [place for place, feature in enumerate(self.terms.features) if self.experiment and feature.power == 1]

    def effect(self, tally: Array) -> Array:
        """In an experiment, outcomes become cases × (treated mean − control mean), or 0 where a group is absent."""
        if not self.experiment:
            return tally
        cases, effect = tally[:, 0], tally.copy()
        for feature in self._caused:
            means = ratio(tally[:, feature], cases, 0)
            effect[TREATED, feature] = cases.sum(0) * (means[TREATED] - means[CONTROL]) * (cases > 0).all(0)
            effect[CONTROL, feature] = 0
        return effect

    def measured(self, tally: Array, values: Array | float) -> Array:
        """The values, or NaN where a slice of an experiment holds only one group."""
        present = tally[:, 0] > 0
        return np.where(self.experiment & (present.any(0) != present.all(0)), np.nan, values)

    def gain(self, tally: Array) -> Array:
        """From acting on these rows rather than not, before one-off costs."""
        gains = self.payoff[..., ACT] - self.payoff[..., REST]
        return np.asarray(np.einsum("cf,cf...->...", gains, self.effect(tally)))

    def worth(self, ledger: Array) -> Array:
        return np.asarray(np.einsum("cfd,cfd...->...", self.payoff, self.effect(ledger)))

    def busy(self, ledger: Array) -> Array:
        """Whether the rule acts at all."""
        return np.asarray(np.delete(ledger[:, 0].sum(0), self.terms.idle, axis=0).sum(0) > 0)

    def fixed(self, ledger: Array) -> Array:
        cost = self.values.get("fixed_cost")
        return self.busy(ledger) * cost if cost else np.zeros(ledger.shape[3:])

    def profit(self, ledger: Array) -> Array:
        """Before the model's own cost."""
        return np.asarray(self.worth(ledger) - self.fixed(ledger))

    def spent(self, ledger: Array) -> Array:
        return np.asarray(self.fixed(ledger) - np.einsum("cfd,cfd...->...", self.table("cost", "incentive"), ledger))

    def quantities(self, ledger: Array) -> Array:
        """[term, ...]: what each term's rate is multiplied by."""
        effect = self.effect(ledger)
        return np.array([effect[_strata(term), term.feature, term.decision].sum(0) for term in self.terms.items])

    def slopes(self, ledger: Array) -> Array:
        """What one more unit in each place of the ledger would add: the payoff, or in an experiment its gradient."""
        payoff = self.payoff.reshape(self.payoff.shape + (1,) * (ledger.ndim - 3))
        slopes = np.broadcast_to(payoff, ledger.shape).copy()
        cases = ledger[:, 0]
        for feature in self._caused:
            means = ratio(ledger[:, feature], cases, 0)
            stretch = ratio(cases.sum(0), cases, 0) * payoff[:, feature]
            stretch[CONTROL] *= -1
            slopes[:, feature] = stretch
            slopes[:, 0] += payoff[TREATED, feature] * (means[TREATED] - means[CONTROL]) - stretch * means
        return slopes


def _strata(term: Term) -> slice:
    return slice(None) if term.outcome is None else slice(term.outcome, term.outcome + 1)


def ledger_of(acted: Array, total: Array) -> Array:
    """The ledger of acting on these rows and leaving the others."""
    rest = total.reshape(total.shape + (1,) * (acted.ndim - total.ndim)) - acted
    rest[np.broadcast_to(rest[:, :1] <= 1e-12 * acted[:, :1], rest.shape)] = 0  # rounding must not leave a case behind
    return np.stack([rest, acted], axis=2)
