"""The typed value that report.json is, and all that a renderer may read. What is undefined is None."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict

from reportgen.settings.schema import Kind, Settings

FORMAT = 1

Maybe = Annotated[float | None, AfterValidator(lambda value: value if value is None or math.isfinite(value) else None)]
Outcome = Literal["model", "naive", "inconclusive"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Range(Record):
    gain: float
    low: float
    high: float


class Versus(Range):
    auc_z: Maybe = None


class Verdict(Range):
    outcome: Outcome
    model: str
    naive: str
    versus_champion: Range | None
    keep_champion: bool
    rows_to_settle: Maybe


class Naive(Record):
    profit: float
    share: float  # of cases that get the rule's decision; under 1 only under a cap


class Perfect(Record):
    profit: Maybe


class Point(Record):
    cutoff: Maybe = None
    acted: Maybe = None
    profit: Maybe = None


class Slice(Point):
    """The top of a ranking, against the rest."""

    basis: Literal["share", "cap", "most"]
    size: float  # the share of cases, the multiple of the cap, or the share of the best profit
    rate: Maybe
    rest_rate: Maybe
    spent: Maybe
    return_on_spend: Maybe


class Confusion(Record):
    tp: float
    fp: float
    fn: float
    tn: float


class Fit(Record):
    auc: Maybe = None
    auc_low: Maybe = None
    auc_high: Maybe = None
    gini: Maybe = None
    ks: Maybe = None
    average_precision: Maybe = None
    brier: Maybe = None
    log_loss: Maybe = None
    accuracy: Maybe = None
    misclassification: Maybe = None
    sensitivity: Maybe = None
    specificity: Maybe = None
    ppv: Maybe = None
    npv: Maybe = None
    f1: Maybe = None
    rmse: Maybe = None
    mae: Maybe = None
    r2: Maybe = None
    qini: Maybe = None


class Decile(Record):
    cases: float
    events: Maybe = None
    rate: Maybe = None
    lift: Maybe = None
    captured: Maybe = None
    predicted: Maybe = None
    treated_rate: Maybe = None
    control_rate: Maybe = None
    uplift: Maybe = None
    uplift_low: Maybe = None
    uplift_high: Maybe = None


class Counts(Record):
    """At each cutoff: cases acted on, and the events (or the amount, or the increment) among them."""

    acted: list[float]
    events: list[Maybe]
    profit: list[Maybe] | None  # none for training rows


class Curve(Record):
    """Exact figures at a few hundred cutoffs, from nobody to everyone. Caps are not applied."""

    cutoff: list[Maybe]
    counts: dict[str, Counts]


class Segment(Record):
    cases: float
    acted: Maybe
    profit: Maybe
    gain: Maybe  # over leaving the segment alone
    loses: bool


class Quadrants(Record):
    persuadable: float
    sure_thing: float
    lost_cause: float
    do_not_disturb: float


class Band(Record):
    decision: str
    start: float
    end: float


class Cell(Record):
    cases: float
    profit: float
    missed: float  # against the best decision for this outcome


class Option(Record):
    """A rule, as the quantity that it puts on each of `Result.lines`."""

    cutoff: Maybe = None
    acted: Maybe = None
    pays_fixed: tuple[bool, bool]  # on the chosen rows, and on the reported rows
    chosen: list[float]
    reported: list[float]


class Profile(Record):
    """What a kind of problem has to say of one model."""

    cutoff: Maybe = None
    share_at_cutoff: Maybe = None
    direction: Literal["high", "low"] = "high"
    held: bool = False
    by_money: bool = False
    promised_profit: Maybe = None
    confusion: Confusion | None = None
    cutoffs: dict[str, Point] = {}
    fit: dict[str, Fit] = {}
    deciles: list[Decile] = []
    slices: list[Slice] = []
    curve: Curve | None = None
    score_curve: Curve | None = None  # by score, where `curve` is by money
    qini: Maybe = None
    quadrants: Quadrants | None = None
    wasted: Maybe = None
    bands: list[Band] = []
    class_gains: dict[str, list[Maybe]] = {}
    options: list[Option] = []
    options_thinned: bool = False


class Model(Profile):
    acted: Maybe
    profit: float
    profit_per_case: float
    optimism: float
    expected_profit: float
    spent: float
    fixed_cost: float
    model_cost: float
    versus_naive: Range
    versus_best: Versus | None
    decisions: dict[str, float]
    cells: dict[str, dict[str, Cell]]  # by decision, then by outcome
    quantities: list[float]  # on each of `Result.lines`
    money: list[float]
    segments: dict[str, dict[str, Segment]]


class Amount(Record):
    """One number that the money rests on. For a column it is a multiple, 1 as given."""

    role: str
    value: float
    column: str | None = None
    decision: str | None = None
    outcome: str | None = None


class Line(Record):
    """One source of money: sign × its amounts × a quantity."""

    decision: str
    outcome: str | None
    sign: float
    amounts: list[str]
    unit: Literal["cases", "outcome", "money"]


class Limit(Record):
    """Between low and high the recommended rule counts more than every naive rule. None is no limit."""

    amount: Amount
    low: Maybe
    high: Maybe


class Sensitivity(Record):
    limits: dict[str, Limit]
    break_even_success: Maybe
    max_model_cost: Maybe


class WhatIf(Record):
    rechooses: bool  # the options hold every rule that a rebuild could choose
    locked: list[str]  # amounts that would move a cap
    favours_high: list[float] | None  # quantities whose worth must stay positive for the ranking to hold
    naive: dict[str, Option]


class Scenario(Verdict):
    cutoff: Maybe
    acted: Maybe
    profit: float
    expected_profit: float


class Experiment(Record):
    treated_cases: float
    control_cases: float
    treated_rate: float
    control_rate: float
    uplift: float
    uplift_low: Maybe
    uplift_high: Maybe
    odds_ratio: Maybe
    odds_ratio_low: Maybe
    odds_ratio_high: Maybe
    wanted: bool


class Totals(Record):
    rows: float  # counted, but not weighted
    cases: float
    events: Maybe


class Check(Record):
    name: str
    passed: bool
    found: float
    needed: float


class Note(Record):
    code: str
    text: str = ""
    page_one: bool = False
    names: list[str] = []
    figures: list[float] = []
    alternative: Scenario | None = None


class Run(Record):
    created: str
    outcome: Outcome
    model: str
    cutoff: Maybe
    expected_per_case: float


class Changes(Record):
    before: Run
    now: Run
    same_data: bool
    settings: list[str]  # the keys that differ


class Input(Record):
    name: str
    sha256: str


class Provenance(Record):
    version: str
    created: str
    inputs: list[Input]
    rows_read: int
    rows_dropped: int  # for a missing value
    rows_other_groups: int
    rows_repeating_an_id: int
    unused: list[str]  # columns that might have been meant for something
    converted: list[str]  # models given as the confidence in a predicted label


class Result(Record):
    """A reportgen report."""

    format: Literal[1] = 1
    kind: Kind
    chosen_on: str
    reported_on: str
    cases: float
    verdict: Verdict
    naive: dict[str, Naive]
    perfect: Perfect
    models: dict[str, Model]
    experiment: Experiment | None = None
    mean_rule: Fit | None = None
    checks: list[Check] = []
    notes: list[Note] = []
    changes: Changes | None = None
    sensitivity: Sensitivity
    scenarios: dict[str, Scenario]
    classes: list[str]
    decisions: list[str]  # where cases are ranked: the rest's decision, then the top's
    partitions: dict[str, Totals]
    amounts: dict[str, Amount]
    lines: list[Line]
    what_if: WhatIf
    settings: Settings
    provenance: Provenance

    @property
    def best(self) -> Model:
        return self.models[self.verdict.model]
