"""Checked arrays: what reading hands to analysis, and what a decision for each row comes back as."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def _take(values: Array | None, index: Array) -> Array | None:
    return None if values is None else values[index]


@dataclass(frozen=True)
class Coded:
    """Labels, as places in a list."""

    codes: Array
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Scores:
    """One model's output: a score for each row, or for a nominal model a probability for each class and row."""

    values: Array
    control: Array | None = None  # uplift: the predicted outcome untreated; `values` is then treated minus control
    low: Array | None = None
    high: Array | None = None

    def take(self, index: Array) -> "Scores":
        return Scores(self.values[..., index], *(_take(part, index) for part in (self.control, self.low, self.high)))


@dataclass(frozen=True)
class Rows:
    """The rows of one partition. An outcome is a class's place in `Dataset.classes`, or an amount."""

    size: int
    scores: dict[str, Scores]
    outcome: Array | None = None
    treated: Array | None = None
    count: Array | None = None
    weight: Array | None = None
    amounts: dict[str, Array] = field(default_factory=dict)
    segments: dict[str, Coded] = field(default_factory=dict)
    dropped: int = 0  # of new rows
    unknown: Array | None = None  # of new rows, those whose outcome is not known yet
    source: Array | None = None  # each row's place in the table; None where these are all its rows

    def take(self, index: Array) -> "Rows":
        return Rows(
            size=len(index),
            scores={name: scores.take(index) for name, scores in self.scores.items()},
            outcome=_take(self.outcome, index),
            treated=_take(self.treated, index),
            count=_take(self.count, index),
            weight=_take(self.weight, index),
            amounts={name: values[index] for name, values in self.amounts.items()},
            segments={name: Coded(coded.codes[index], coded.labels) for name, coded in self.segments.items()},
            unknown=_take(self.unknown, index),
            source=index if self.source is None else self.source[index],
        )


@dataclass(frozen=True)
class Dataset:
    partitions: dict[str, Rows]
    classes: tuple[str, ...]  # two classes are (non-event, event); none where the outcome is an amount

    @property
    def chosen_on(self) -> str:
        return next(name for name in ("validate", "test", "all") if name in self.partitions)

    @property
    def reported_on(self) -> str:
        return next(name for name in ("test", "validate", "all") if name in self.partitions)


@dataclass(frozen=True)
class Decisions:
    """A decision for each row, and the columns that go with it. NaN is undefined."""

    rule: str
    by_model: bool
    dropped: int  # new rows that lack a value, and so a decision
    columns: dict[str, Array | Coded]
