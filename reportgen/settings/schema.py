"""The tables and keys of the settings."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag

LARGEST = 1e15
MAX_MODELS = 200
MAX_CLASSES = 100
MAX_SCENARIOS = 12

Kind = Literal["binary", "nominal", "regression", "uplift"]
Partition = Literal["train", "validate", "test"]
SectionName = Literal["summary", "experiment", "money", "targeting", "certainty", "models", "analyst", "method"]


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def _as_label(value: Any) -> Any:
    """Outcomes and column names may be typed as numbers or booleans."""
    value = value.item() if hasattr(value, "item") else value
    return str(value).lower() if isinstance(value, bool | int | float) else value


def _as_path(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _as_list(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        return [value]
    return value.tolist() if hasattr(value, "tolist") else value


def _as_word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _as_amount(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        return {"column": value}


Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST), BeforeValidator(_no_boolean)]
Positive = Annotated[float, Field(gt=0, le=LARGEST), BeforeValidator(_no_boolean)]
Cost = Annotated[float, Field(ge=0, le=LARGEST), BeforeValidator(_no_boolean)]
Share = Annotated[float, Field(gt=0, le=1), BeforeValidator(_no_boolean)]
Rate = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_no_boolean)]
Label = Annotated[str, BeforeValidator(_as_label, json_schema_input_type=str | float | bool)]
Labels = Annotated[list[Label], BeforeValidator(_as_list, json_schema_input_type=str | list[Label])]
File = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$"), BeforeValidator(_as_path)]
Phrase = Annotated[str, Field(min_length=1, max_length=120)]
Word = BeforeValidator(_as_word)


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class PerRow(Table):
    """An amount that differs by row: column × times + plus."""

    column: Label
    times: Number = 1
    plus: Number = 0


Amount = Annotated[
    Annotated[Number, Tag("<number>")] | Annotated[PerRow, Tag("<table>")],
    Discriminator(lambda value: "<table>" if isinstance(value, Mapping | PerRow) else "<number>"),
    BeforeValidator(_as_amount, json_schema_input_type=float | str | PerRow),
]


class ModelSpec(Table):
    """Where one model's scores are, and how they are used."""

    column: Label | None = None
    path: File | None = None
    cutoff: Number | None = None
    direction: Annotated[Literal["high", "low"], Word] = "high"
    classes: dict[Label, Label] | None = None
    treated: Label | None = None
    control: Label | None = None
    low: Label | None = None
    high: Label | None = None

    @property
    def columns(self) -> list[str]:
        named = [self.column, self.treated, self.control, self.low, self.high, *(self.classes or {}).values()]
        return [column for column in named if column is not None]


def _as_model(name: str, entry: Any) -> Any:
    if not isinstance(entry, Mapping):
        return entry if isinstance(entry, ModelSpec) else {"column": entry}
    if entry.keys() & {"column", "classes"} or entry.keys() >= {"treated", "control"}:
        return entry
    options = {key: entry[key] for key in ("path", "cutoff", "direction") if key in entry}
    classes = {key: column for key, column in entry.items() if key not in options}
    if len(classes) == 1:  # a lone key is a slip, not a class: let it be named as unknown
        return entry
    return {**options, "classes": classes} if classes else {**options, "column": name}


def _as_models(value: Any) -> Any:
    value = _as_list(value)
    if isinstance(value, list | tuple):
        names = [str(name) for name in value]
        if len(set(names)) < len(names):
            raise ValueError("names a column twice")
        return {name: {"column": name} for name in names}
    if isinstance(value, Mapping):
        return {name: _as_model(name, entry) for name, entry in value.items()}
    return value


Models = Annotated[
    dict[Label, ModelSpec],
    Field(min_length=1, max_length=MAX_MODELS),
    BeforeValidator(_as_models, json_schema_input_type=str | list[str] | dict[str, str | ModelSpec | dict[str, str]]),
]


class LongForm(Table):
    """One row for each case and model."""

    model: Label
    score: Label


class Data(Table):
    path: File | list[File] | dict[Partition, File] | None = None
    actual: Label | None = None
    event: Label | None = None
    models: Models | None = None
    partition: Literal[False] | Label | None = None
    partitions: dict[Partition, Label | list[Label]] | None = None
    count: Label | None = None
    weight: Label | None = None
    id: Label | None = None
    segments: Labels = []
    missing: Annotated[Literal["refuse", "drop"], Word] = "refuse"
    trained_event_rate: Rate | None = None
    trained_rates: dict[Label, Rate] | None = None
    treatment: Label | None = None
    treated: Label | None = None
    control: Label | None = None
    long: LongForm | Literal[False] | None = None
    sheet: Label | None = None
    separator: Annotated[str, Field(pattern=r"^[\t -!#-~]$")] | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None

    @property
    def paths(self) -> list[str]:
        path = self.path
        return [path] if isinstance(path, str) else list(path.values() if isinstance(path, dict) else path or [])

    @property
    def model_paths(self) -> list[str]:
        """The further files that single models name."""
        named = dict.fromkeys(spec.path for spec in (self.models or {}).values() if spec.path)
        return [path for path in named if path not in self.paths]


Outcomes = Annotated[dict[Label, Amount], Field(max_length=MAX_CLASSES)]


class Matrix(Table):
    tp: Amount | None = None
    fp: Amount | None = None
    fn: Amount | None = None
    tn: Amount | None = None
    decisions: Annotated[dict[Label, Outcomes], Field(min_length=1, max_length=MAX_CLASSES)] | None = None

    @property
    def cells(self) -> dict[str, Amount]:
        cells = {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}
        return {name: amount for name, amount in cells.items() if amount is not None}


class Profit(Matrix):
    value: Amount | None = None
    success_rate: Share | None = None
    per_unit: Amount | None = None
    incentive: Amount | None = None
    cost: Amount | None = None
    fixed_cost: Cost | None = None
    model_cost: Cost | dict[Label, Cost] | None = None
    decision_costs: dict[Label, Amount] | None = None


class Policy(Table):
    rule: Annotated[Literal["profit", "bayes", "ks", "central"] | Number, Word] = "profit"
    max_share: Share | None = None
    max_actions: Positive | None = None
    budget: Positive | None = None
    capped: Label | None = None
    amounts_known: bool = False
    champion: Label | None = None

    @property
    def has_cap(self) -> bool:
        return bool(self.max_share or self.max_actions or self.budget)


class Population(Table):
    size: Annotated[float, Field(ge=1, le=LARGEST), BeforeValidator(_no_boolean)] | None = None
    event_rate: Rate | None = None
    rates: dict[Label, Rate] | None = None


class Style(Table):
    title: Phrase | None = None
    author: Phrase | None = None
    commentary: Annotated[str, Field(max_length=600)] | None = None
    currency: Annotated[str, Field(pattern=r"^[A-Za-z]{3}$")] = "USD"
    locale: str = "en_US"
    confidence: Annotated[float, Field(ge=0.5, le=0.9999)] = 0.95
    case: Phrase = "case"
    cases: Phrase | None = None
    action: Phrase = "act on"
    period: Phrase | None = None
    logo: File | None = None
    color: Annotated[str, Field(pattern=r"^#([0-9a-fA-F]{3}){1,2}$")] = "#0b5cad"
    paper: Annotated[Literal["a4", "letter"], Word] = "a4"
    sections: Annotated[list[Annotated[SectionName, Word]], Field(min_length=1)] | None = None
    templates: File | None = None


class Checks(Table):
    beats: Annotated[Literal["naive", "champion"], Word] | None = None
    min_profit: Number | None = None
    min_profit_per_case: Number | None = None
    max_drop: Annotated[float, Field(ge=0, le=1), BeforeValidator(_no_boolean)] | None = None


class Settings(Table):
    """reportgen's settings, as report.toml holds them."""

    data: Data = Field(default_factory=Data)
    profit: Profit = Field(default_factory=Profit)
    loss: Matrix | None = None
    policy: Policy = Field(default_factory=Policy)
    population: Population = Field(default_factory=Population)
    report: Style = Field(default_factory=Style)
    checks: Checks = Field(default_factory=Checks)
    scenarios: Annotated[dict[Label, Profit], Field(max_length=MAX_SCENARIOS)] = {}

    @property
    def matrix(self) -> Matrix:
        return self.loss or self.profit

    @property
    def outcomes(self) -> list[str]:
        """The outcomes that named decisions are priced for."""
        return list(next(iter((self.matrix.decisions or {"": {}}).values())))

    @property
    def kind(self) -> Kind:
        if self.data.treatment is not None:
            return "uplift"
        if self.profit.per_unit is not None:
            return "regression"
        return "nominal" if len(self.matrix.decisions or {}) > 2 or len(self.outcomes) > 2 else "binary"

    def with_amounts(self, changes: Profit) -> "Settings":
        """These settings under a scenario. Cells go to the matrix in use, profit or loss."""
        changed = {key: value for key, value in changes if value is not None}
        if changes.decisions:
            old = self.matrix.decisions or {}
            changed["decisions"] = old | {name: old.get(name, {}) | row for name, row in changes.decisions.items()}
        if changes.decision_costs:
            changed["decision_costs"] = (self.profit.decision_costs or {}) | changes.decision_costs
        cells = {key: changed.pop(key) for key in Matrix.model_fields if self.loss and key in changed}
        loss = self.loss.model_copy(update=cells) if self.loss else None
        return self.model_copy(update={"profit": self.profit.model_copy(update=changed), "loss": loss, "scenarios": {}})

    def per_row_amounts(self) -> list[PerRow]:
        found = [self.profit.value, self.profit.per_unit, self.profit.incentive, self.profit.cost]
        found += self.matrix.cells.values()
        for row in [*(self.matrix.decisions or {}).values(), self.profit.decision_costs or {}]:
            found += row.values()
        own = [amount for amount in found if isinstance(amount, PerRow)]
        return own + [each for one in self.scenarios.values() for each in self.with_amounts(one).per_row_amounts()]
