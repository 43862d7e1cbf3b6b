"""From a frame's columns to the checked arrays of its rows."""

import numpy as np

from reportgen.dataset import Array, Coded, Rows, Scores
from reportgen.errors import InputError, quoted, suggestion
from reportgen.reading import conventions
from reportgen.reading.columns import Column, too_many_labels
from reportgen.reading.frame import Frame
from reportgen.reading.groups import EMPTY, known_classes
from reportgen.reading.limits import MAX_LABELS
from reportgen.settings.labels import find, fold
from reportgen.settings.schema import LARGEST, ModelSpec, PerRow, Settings


class RowReader:
    """Takes columns one by one, and keeps track of the rows that are left out."""

    def __init__(self, frame: Frame, settings: Settings, classes: tuple[str, ...], wanted: Array | None) -> None:
        self.frame, self.settings, self.classes, self.wanted = frame, settings, classes, wanted
        self.missing: Array | None = None
        self.converted: list[str] = []

    def refuse(self, column: Column, rows: Array, what: str, advice: str) -> None:
        column.refuse(rows if self.wanted is None else rows & self.wanted, what, advice)

    def allow_for(self, column: Column, empty: Array, filler: str = "") -> None:
        if self.settings.data.missing == "refuse":
            self.refuse(column, empty, "is empty", f'Fill it in{filler}, or set missing = "drop" (--missing drop).')
        elif empty.any():
            self.missing = empty if self.missing is None else self.missing | empty

    def numbers(self, name: str, setting: str, file: str | None = None, filler: str = "") -> Column:
        column = self.frame.get(name, "number", setting, file)
        values = column.values
        if not -LARGEST <= values.min() <= values.max() <= LARGEST:  # also where one is NaN
            self.refuse(column, np.abs(values) > LARGEST, f"is infinite or beyond {LARGEST:g}", "Correct it.")
            self.allow_for(column, np.isnan(values), filler)
        return column

    def rows(self, outcome: Array | None, treated: Array | None, amounts: list[PerRow]) -> Rows:
        data = self.settings.data
        return Rows(
            size=self.frame.size,
            scores={name: self._scores(name, spec) for name, spec in (data.models or {}).items()},
            outcome=outcome,
            treated=treated,
            count=self._mass(data.count, "count"),
            weight=self._mass(data.weight, "weight"),
            amounts={amount.column: self._amount(amount) for amount in amounts},
            segments={name: self._segment(name) for name in data.segments},
        )

    def kept(self) -> Array | None:
        """The places of the rows that count, or None for all."""
        keep = self.wanted
        if self.missing is not None:
            keep = ~self.missing if keep is None else keep & ~self.missing
        if keep is not None and not keep.any():
            raise InputError(f"{self.frame.name}: every row lacks a value that is needed. Check the export.")
        return keep

    def _mass(self, name: str | None, role: str) -> Array | None:
        if name is None:
            return None
        column = self.numbers(name, f"data.{role}")
        self.refuse(column, column.values < 0, "is negative", f"A {role} is 0 or more.")
        self.refuse(column, (column.values > 0) & (column.values < 1 / LARGEST), "is too small to count", "Rescale it.")
        if role == "count":
            self.refuse(
                column, column.values % 1 > 0, "is not a whole number", "For sampling weights, use data.weight."
            )
        return np.asarray(column.values)

    def _amount(self, amount: PerRow) -> Array:
        column = self.numbers(amount.column, "an amount", filler=", with 0 where nothing is at stake")
        for settings in (self.settings, *map(self.settings.with_amounts, self.settings.scenarios.values())):
            profit = settings.profit
            if amount in (profit.cost, profit.incentive, *(profit.decision_costs or {}).values()):
                negative = column.values * amount.times + amount.plus < 0
                self.refuse(column, negative, "makes a negative cost", "A cost is subtracted: give it without a minus.")
        return np.asarray(column.values)

    def _segment(self, name: str) -> Coded:
        column = self.frame.get(name, "label", "data.segments")
        coded = column.coded()
        if len(coded.labels) > MAX_LABELS:
            raise InputError(too_many_labels(column, len(coded.labels)))
        one_each = len(coded.labels) == self.frame.size > 20 and not self.settings.data.count
        if one_each or fold(name) == fold(self.settings.data.id or ""):
            raise InputError(f'data.segments: "{name}" is an id, and a report holds no ids. Name a column of groups.')
        return Coded(coded.codes, tuple(label or "(empty)" for label in coded.labels))

    def _scores(self, name: str, spec: ModelSpec) -> Scores:
        def read(column: str) -> Column:
            same = self.frame.all(column, "number", spec.path)
            if len(same) > 1:
                files = quoted(each.file for each in same)
                raise InputError(f'column "{column}" is in {files}. Give the model a path, or leave models out.')
            if fold(column) == fold(self.settings.data.actual or ""):
                raise InputError(f'the model "{name}" is the outcome\'s own column. Name a column of scores.')
            return self.numbers(column, f'the model "{name}"', spec.path)

        low, high = (None if column is None else read(column).values for column in (spec.low, spec.high))
        if spec.classes:
            return Scores(self._chances(name, {label: read(column) for label, column in spec.classes.items()}))
        if spec.treated and spec.control:
            control = read(spec.control).values
            return Scores(read(spec.treated).values - control, control, low, high)
        return Scores(self._of_event(name, read(spec.column or name)), None, low, high)

    def _chances(self, name: str, columns: dict[str, Column]) -> Array:
        places = {find(label, self.classes): column for label, column in columns.items()}
        for label in columns:
            if find(label, self.classes) is None:
                known = [*self.classes, *ModelSpec.model_fields]
                raise InputError(f'data.models.{name}: "{label}" is no outcome or setting. {suggestion(label, known)}')
        if len(places) != len(columns) or len(places) != len(self.classes):
            raise InputError(f"data.models.{name} needs one column for each of {quoted(self.classes)}.")
        chances = np.stack([places[place].values for place in range(len(places))])
        for column in columns.values():
            self.refuse(column, (column.values < 0) | (column.values > 1), "is outside 0..1", "Give probabilities.")
        rounding = min(0.005 * len(places), 0.05) + 1e-9
        others = quoted(column.name for column in list(columns.values())[1:])
        self.refuse(
            next(iter(columns.values())),
            np.abs(chances.sum(0) - 1) > rounding,
            f"does not sum to 1 with {others}",
            f'Give "{name}" one probability for each class.',
        )
        return chances if len(chances) > 2 else np.asarray(chances[1])

    def _of_event(self, name: str, column: Column) -> Array:
        """The scores; or the event's chance, where they are the confidence in a predicted label."""
        values, label = np.asarray(column.values), self.frame.predicted.get(column.file)
        by_name = conventions.is_a("confidence", column.name, self.settings.data.actual)
        if len(self.classes) != 2 or self.settings.kind == "uplift" or not (by_name or label):
            return values
        if not by_name and not 0.5 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 1:
            return values
        if label is None:
            if np.fmin.reduce(values) < 0.5:
                return values
            raise InputError(
                f'{column.file}: "{column.name}" is the confidence in a predicted label, and there is no column of '
                "those labels. Export them too, or the probability of the event."
            )
        labels = self.frame.get(label, "label", "the predicted label", column.file)
        predicted = known_classes(labels, self.classes, "a predicted label")
        sides = [values[predicted == place] for place in (0, 1)]
        ordered = all(map(len, sides)) and np.nanmax(sides[0]) <= np.nanmin(sides[1])
        if (ordered and np.nanmin(values) < 0.5) or (not by_name and (ordered or not len(sides[0]))):
            return values  # the label is this score, cut somewhere
        self.allow_for(labels, predicted == EMPTY)
        self.converted.append(name)
        return np.where(predicted == 1, values, (1 - values).round(15))
