"""One partition's rows, and their sums.

A tally is an array [stratum, feature, ...] of sums on the population's scale; feature 0 counts cases. The
strata are the classes, or an experiment's groups. Every figure of money is read from a tally.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from reportgen.analysis.arrays import CHUNK, chunks, ratio
from reportgen.analysis.terms import Feature, per_row
from reportgen.dataset import Array, Rows
from reportgen.errors import InputError, quoted, suggestion
from reportgen.settings.labels import find
from reportgen.settings.schema import Settings

_FEW_GROUPS = 18


def product(*factors: Array | None) -> Array | None:
    """Per-row factors multiplied; None stands for all ones, and costs nothing."""
    found = None
    for factor in factors:
        if factor is not None:
            found = factor if found is None else found * factor
    return found


def grouped(
    stratum: Array, strata: int, group: Callable[[slice], Array] | None, groups: int, values: list[Array | None]
) -> Array:
    """Sums [stratum, value, group] in one pass."""
    size = strata * groups
    sums = np.zeros((len(values), size))
    for part in chunks(len(stratum), max(CHUNK, 4 * size)):
        codes: Array = stratum[part].astype(np.uint8 if size <= _FEW_GROUPS else np.intp)
        if group is not None:
            codes *= groups
            np.add(codes, group(part), out=codes, casting="unsafe")
        for total, value in zip(sums, values, strict=True):
            if value is None and size <= _FEW_GROUPS:  # comparing bytes beats a bincount that hits the same few bins
                total += [np.count_nonzero(codes == code) for code in range(size)]
            else:
                total += np.bincount(codes, None if value is None else value[part], size)
    return sums.reshape(len(values), strata, groups).swapaxes(0, 1)


@dataclass(frozen=True)
class Sample:
    rows: Rows
    stratum: Array
    strata: int
    features: list[Array | None]
    size: float | None
    shares: Array | None  # of each stratum in the population, where they are given

    @cached_property
    def mass(self) -> Array | None:
        return product(self.rows.count, self.rows.weight)

    @cached_property
    def summands(self) -> list[Array | None]:
        return [product(self.mass, feature) for feature in self.features]

    @cached_property
    def _unscaled(self) -> Array:
        return grouped(self.stratum, self.strata, None, 1, self.summands)[..., 0]

    @cached_property
    def scale(self) -> Array:
        """What one unit of mass in each stratum stands for."""
        found = self._unscaled[:, 0]
        size = self.size or found.sum()
        return np.full(self.strata, size / found.sum()) if self.shares is None else ratio(self.shares * size, found, 0)

    @cached_property
    def total(self) -> Array:
        return np.asarray(self._unscaled * self.scale[:, None])

    @cached_property
    def cases(self) -> float:
        return float(self.size or self._unscaled[:, 0].sum())

    @cached_property
    def evidence(self) -> Array:
        """Cases seen in each stratum. Weights add none."""
        if self.rows.weight is None:
            return self._unscaled[:, 0]
        return np.bincount(self.stratum, self.rows.count, self.strata).astype(float)

    @cached_property
    def _squares(self) -> list[Array | None]:
        square = product(self.mass, self.rows.weight)
        return [product(square, *pair) for pair in combinations_with_replacement(self.features, 2)]

    def tally(self, group: Callable[[slice], Array] | None, groups: int) -> Array:
        sums = grouped(self.stratum, self.strata, group, groups, self.summands)
        return np.asarray(sums * self.scale[:, None, None])

    def moments(self, group: Callable[[slice], Array] | None, groups: int) -> Array:
        """[stratum, feature, feature, group]: what the variance of any weighted sum of features is read from."""
        width = len(self.features)
        sums = grouped(self.stratum, self.strata, group, groups, self._squares) * self.scale[:, None, None] ** 2
        square = np.empty((self.strata, width, width, groups))
        upper = np.triu_indices(width)
        square[:, upper[0], upper[1]] = square[:, upper[1], upper[0]] = sums
        return square

    def weights(self, part: slice | Array) -> Array | float:
        """The cases that each of these rows stands for."""
        even = (self.scale == self.scale[0]).all()
        scale = float(self.scale[0]) if even else self.scale[self.stratum[part]]
        return scale if self.mass is None else self.mass[part] * scale

    def sum(self, values: Callable[[slice], Array]) -> Array:
        """The weighted sum of values that are made a chunk of rows at a time."""
        total = np.zeros(())
        for part in chunks(self.rows.size):
            weights, found = self.weights(part), values(part)
            total = total + (found.sum(-1) * weights if isinstance(weights, float) else (found * weights).sum(-1))
        return total

    def pooled(self) -> "Sample":
        """The same cases in one stratum, for ranking them whatever their class."""
        rows = replace(self.rows, count=None, weight=self.weights(slice(None)) * np.ones(self.rows.size))
        return Sample(rows, np.zeros(rows.size, np.uint8), 2, self.features, None, None)

    def centres(self, sums: Array) -> Array:
        """The mean for each case [stratum, ...] that sampling varies around, from sums [stratum, ...]."""
        if self.shares is None:
            return np.broadcast_to(sums.sum(0) / self.cases, sums.shape)
        return ratio(sums.T, self.total[:, 0], 0).T


def outcome_of(rows: Rows) -> Array:
    assert rows.outcome is not None
    return rows.outcome


def shares_of(key: str, rate: float | None, rates: dict[str, float] | None, classes: tuple[str, ...]) -> Array | None:
    """A rate for the event, or one for each class by name, in the order of the classes."""
    if rates is None:
        return None if rate is None else np.array([1 - rate, rate])
    shares = np.zeros(len(classes))
    for label, share in rates.items():
        place = find(label, classes)
        if place is None:
            raise InputError(f'{key} names "{label}", which is no outcome. {suggestion(label, classes)}')
        shares[place] = share
    if not shares.all():
        raise InputError(f"{key} lacks an outcome. Give a share for each of {quoted(classes)}.")
    return np.asarray(shares / shares.sum())


def sample_of(rows: Rows, features: list[Feature], settings: Settings, classes: tuple[str, ...]) -> Sample:
    outcome = outcome_of(rows)
    by_class = outcome if classes else np.zeros(rows.size, np.uint8)
    stratum = by_class if rows.treated is None else rows.treated
    columns = [
        product(
            None if feature.amount is None else per_row(feature.amount, rows),
            outcome.astype(float) ** feature.power if feature.power else None,
        )
        for feature in features
    ]
    population = settings.population
    shares = shares_of("population.rates", population.event_rate, population.rates, classes)
    return Sample(rows, stratum, max(len(classes), 2), columns, population.size, shares)
