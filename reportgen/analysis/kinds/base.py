"""What a kind of problem must provide. Everything after this is shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reportgen.analysis.crossfit import Candidates
from reportgen.analysis.plays import Play
from reportgen.analysis.prices import Prices
from reportgen.analysis.problem import Problem
from reportgen.dataset import Array, Coded, Rows
from reportgen.result import Option, Profile


@dataclass(frozen=True)
class Advice:
    """A rule's wishes for some rows, before any cap."""

    decision: Array
    priority: Array  # for the capped decision
    fallback: Array  # the decision of a row that the cap leaves out
    expected: Array | None  # [decision, row]
    labels: dict[str, Coded] = field(default_factory=dict)


@dataclass
class Entry:
    """One model's rule: chosen on one sample, and played on the reported one."""

    choice: Array  # its ledger on the rows that it was chosen on
    play: Play
    replay: Callable[[Prices, Array], Array]  # its ledger at other prices, with the strata reweighted
    advise: Callable[[Rows], Advice]
    candidates: Candidates | None
    held: bool = False
    cutoff: float | None = None
    profile: Profile = field(default_factory=Profile)
    placements: Array | None = None  # each reported row's part in the variance of the AUC


class Kind(ABC):
    def __init__(self, problem: Problem) -> None:
        self.problem, self.prices = problem, problem.prices

    @abstractmethod
    def enter(self, name: str, describe: bool) -> Entry:
        """Choose and play the model's rule; `describe` adds its profile."""

    @abstractmethod
    def belief(self, name: str, scores: Array) -> Array:
        """[belief, row], as `Outlook` takes it."""

    def believes(self, name: str) -> bool:
        """Whether the scores say what to expect, and do not only rank."""
        return True

    def extras(self) -> dict[str, Any]:
        """The fields of the result that only this kind has."""
        return {}

    def expected(self, name: str, rows: Rows, part: slice = slice(None)) -> Array:
        return self.problem.outlook.expected(self.belief(name, rows.scores[name].values[..., part]), rows, part)

    def promise(self, name: str, play: Play) -> float | None:
        """What the model's own scores predict for a rule."""
        if not self.believes(name):
            return None
        sample = self.problem.reported

        def each_row(part: slice) -> Array:
            mix = play.mix.T.take(play.state_of(part), axis=1)
            return np.asarray(np.einsum("dr,dr->r", mix, self.expected(name, sample.rows, part)))

        return float(sample.sum(each_row) - self.prices.fixed(play.ledger)) - self.problem.model_cost(name)

    def options(self, chosen: Array, reported: Array, **columns: Array) -> list[Option]:
        """Rules for the what-if, from their ledgers [..., rule] on the chosen and the reported rows."""
        fields = {name: values.tolist() for name, values in columns.items()}
        fields["pays_fixed"] = np.stack([self.prices.busy(chosen), self.prices.busy(reported)], axis=1).tolist()
        fields["chosen"] = self.prices.quantities(chosen).T.tolist()
        fields["reported"] = self.prices.quantities(reported).T.tolist()
        return [Option(**dict(zip(fields, values, strict=True))) for values in zip(*fields.values(), strict=True)]
