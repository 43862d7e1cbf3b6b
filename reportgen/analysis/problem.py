"""A dataset under one set of amounts: what every model is judged on."""

from functools import cached_property

import numpy as np

from reportgen.analysis.caps import Cap
from reportgen.analysis.crossfit import Blocks
from reportgen.analysis.outlook import outlook_of
from reportgen.analysis.prices import Prices
from reportgen.analysis.ranges import Comparer, z_value
from reportgen.analysis.sample import product, sample_of
from reportgen.analysis.terms import ACT, terms_of
from reportgen.dataset import Array, Dataset, Rows
from reportgen.settings.schema import ModelSpec, Settings


class Problem:
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings, self.classes = dataset, settings, dataset.classes
        self.models: dict[str, ModelSpec] = dict(sorted((settings.data.models or {}).items()))
        self.terms = terms_of(settings, self.classes, dataset.partitions[dataset.chosen_on])
        self.samples = {
            name: sample_of(_standing_for_cases(rows), self.terms.features, settings, self.classes)
            for name, rows in dataset.partitions.items()
        }
        self.chosen, self.reported = self.samples[dataset.chosen_on], self.samples[dataset.reported_on]
        values = {key: amount.value for key, amount in self.terms.amounts.items()}
        self.prices = Prices(self.terms, values, self.chosen.strata, settings.kind == "uplift")
        capped = settings.policy.capped
        self.cap = Cap(settings.policy, self.terms.decisions.index(capped) if capped else ACT)
        self.outlook = outlook_of(self.chosen, self.prices, settings.policy.amounts_known)
        self.comparer = Comparer(self.reported, self.prices)
        self.z = z_value(settings.report.confidence)

    @cached_property
    def blocks(self) -> Blocks | None:
        """For cross-fitting, where one holdout serves both to choose and to count."""
        return Blocks(self.chosen, self.prices) if self.chosen is self.reported else None

    @cached_property
    def stake(self) -> float:
        """The size of the sums of money, which rounding errors are judged against."""
        return float(np.einsum("cfd,cf->", np.abs(self.prices.payoff), np.abs(self.chosen.total)))

    @property
    def naive_names(self) -> list[str]:
        return self.terms.decisions if self.settings.matrix.decisions else ["nobody", "everyone"]

    def acted(self, ledger: Array) -> Array:
        """Cases at the top of the ranking; or, of many decisions, all that get more than nothing."""
        if self.settings.kind != "nominal":
            return np.asarray(ledger[:, 0, ACT].sum(0))
        busy = np.delete(ledger[:, 0], self.terms.idle, axis=1).sum((0, 1))
        return np.asarray(busy if self.terms.idle else busy * np.nan)

    def model_cost(self, name: str) -> float:
        cost = self.settings.profit.model_cost or 0.0
        return cost.get(name, 0.0) if isinstance(cost, dict) else cost


def _standing_for_cases(rows: Rows) -> Rows:
    mass = product(rows.count, rows.weight)
    return rows if mass is None or mass.all() else rows.take(np.flatnonzero(mass))
