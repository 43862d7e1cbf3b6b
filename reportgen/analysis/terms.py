"""The settings' amounts as a list of terms. Every form of matrix becomes this, and nothing later knows the form."""

from dataclasses import dataclass, field

import numpy as np

from reportgen import result
from reportgen.dataset import Array, Rows
from reportgen.errors import InputError
from reportgen.settings.labels import find
from reportgen.settings.schema import Amount, PerRow, Settings

REST, ACT = 0, 1
NON_EVENT, EVENT = 0, 1
CELLS = {"tp": (ACT, EVENT), "fp": (ACT, NON_EVENT), "fn": (REST, EVENT), "tn": (REST, NON_EVENT)}


@dataclass(frozen=True)
class Feature:
    """A number on each row that is summed: a per-row amount (else 1) × the outcome to a power."""

    amount: PerRow | None = None
    power: int = 0


CASES, OUTCOME, SQUARE = Feature(), Feature(power=1), Feature(power=2)


@dataclass(frozen=True)
class Term:
    """sign × factors × the sum of a feature over the rows with this decision and class (None: any)."""

    decision: int
    outcome: int | None
    feature: int
    sign: float
    factors: tuple[str, ...]
    role: str


@dataclass
class Terms:
    decisions: list[str]
    features: list[Feature]
    items: list[Term] = field(default_factory=list)
    amounts: dict[str, result.Amount] = field(default_factory=dict)
    idle: tuple[int, ...] = (REST,)  # the decisions that start no campaign, and so pay no fixed cost

    def declare(self, key: str, amount: Amount, role: str | None = None, **names: str) -> None:
        column = amount.column if isinstance(amount, PerRow) else None
        value = 1.0 if isinstance(amount, PerRow) else amount
        self.amounts[key] = result.Amount(role=role or key, value=value, column=column, **names)

    def add(
        self, key: str, amount: Amount, cell: tuple[int, int | None], sign: float, power: int = 0, *also: str
    ) -> None:
        if key not in self.amounts:
            self.declare(key, amount)
        feature = Feature(amount if isinstance(amount, PerRow) else None, power)
        if feature not in self.features:
            self.features.append(feature)
        self.items.append(Term(*cell, self.features.index(feature), sign, (key, *also), self.amounts[key].role))


def per_row(amount: PerRow, rows: Rows, part: slice = slice(None)) -> Array:
    values = rows.amounts[amount.column][part]
    return values if (amount.times, amount.plus) == (1, 0) else values * amount.times + amount.plus


def terms_of(settings: Settings, classes: tuple[str, ...], rows: Rows) -> Terms:
    profit, kind = settings.profit, settings.kind
    terms = Terms(["none", "act"], [CASES])
    if settings.matrix.decisions:
        _add_decisions(terms, settings, classes, rows)
    elif kind in ("regression", "uplift"):
        terms.features += [OUTCOME, SQUARE] if kind == "uplift" and not classes else [OUTCOME]
        for key, worth in (("value", profit.value), ("per_unit", profit.per_unit)):
            if worth is not None:
                terms.add(key, worth, (ACT, None), 1, 1)
    elif profit.value is not None:
        terms.add("value", profit.value, (ACT, EVENT), 1, 0, "success_rate")
        terms.declare("success_rate", profit.success_rate or 1.0)
        if profit.incentive is not None:
            terms.add("incentive", profit.incentive, (ACT, EVENT), -1, 0, "success_rate")
            terms.add("incentive", profit.incentive, (ACT, NON_EVENT), -1)
    else:
        for key, cell in CELLS.items():
            terms.add(key, settings.matrix.cells.get(key, 0.0), cell, -1 if settings.loss else 1)
    if profit.cost is not None:
        terms.add("cost", profit.cost, (ACT, None), -1)
    if profit.fixed_cost:
        terms.declare("fixed_cost", profit.fixed_cost)
    return terms


def _add_decisions(terms: Terms, settings: Settings, classes: tuple[str, ...], rows: Rows) -> None:
    sign, costs = -1 if settings.loss else 1, settings.profit.decision_costs or {}
    matrix = {
        name: [list(row.values())[find(label, list(row)) or 0] for label in classes]
        for name, row in (settings.matrix.decisions or {}).items()
    }

    def mean(amount: Amount, outcome: int) -> float:
        if not isinstance(amount, PerRow):
            return amount
        return float(np.mean(per_row(amount, rows), where=rows.outcome == outcome))

    terms.decisions = list(matrix)
    if settings.kind == "binary":  # the decision that does better on events goes with high scores
        terms.decisions.sort(key=lambda name: sign * (mean(matrix[name][1], 1) - mean(matrix[name][0], 0)))
    for decision, name in enumerate(terms.decisions):
        for outcome, (label, amount) in enumerate(zip(classes, matrix[name], strict=True)):
            terms.declare(f"decisions.{name}.{label}", amount, "cell", decision=name, outcome=label)
            terms.add(f"decisions.{name}.{label}", amount, (decision, outcome), sign)
        if name in costs:
            terms.declare(f"decision_costs.{name}", costs[name], "cost", decision=name)
            terms.add(f"decision_costs.{name}", costs[name], (decision, None), -1)
    free = [place for place, name in enumerate(terms.decisions) if not costs.get(name)]
    empty = [place for place in free if not any(matrix[terms.decisions[place]])]
    terms.idle = tuple(empty or (free if costs else ()))
    if settings.profit.fixed_cost and not terms.idle:
        raise InputError(
            "profit.fixed_cost is paid by any rule that acts, but no decision stands for doing nothing. "
            "Add one whose amounts are all 0, or give decision_costs to those that act."
        )
