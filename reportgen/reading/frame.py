"""The loaded columns of one or more files, row for row."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from reportgen.dataset import Array
from reportgen.errors import InputError, quoted, suggestion
from reportgen.reading.columns import Column, Use
from reportgen.settings.labels import fold, tidy, truth
from reportgen.settings.schema import MAX_MODELS, LongForm

FROM_FILES = "(file)"  # the partition column of files that each hold one partition


@dataclass(frozen=True)
class Frame:
    name: str
    header: list[str]  # of every column, loaded or not
    columns: list[Column]
    scores: list[tuple[str, str]] = field(default_factory=list)  # the (file, name) of those that may be models
    partitions: list[str] = field(default_factory=list)  # the names of those that may be the partition
    predicted: dict[str, str] = field(default_factory=dict)  # each file's column of predicted labels
    features: int = 0  # how many columns of other numbers were left out

    @property
    def size(self) -> int:
        return len(self.columns[0].values)

    def all(self, name: str, use: Use, file: str | None = None) -> list[Column]:
        among = [column for column in self.columns if column.use == use and file in (None, column.file)]
        exact = [column for column in among if column.name == tidy(name)]
        return exact or [column for column in among if fold(column.name) == fold(name)]

    def get(self, name: str, use: Use, setting: str, file: str | None = None) -> Column:
        for column in self.all(name, use, file):
            return column.sound()
        known = [column for column in self.header if column and column != name]
        raise InputError(f'{file or self.name} has no column "{name}" ({setting}). {suggestion(name, known)}')

    def take(self, rows: Array) -> "Frame":
        return replace(self, columns=[column.take(rows) for column in self.columns])


def stacked(frames: dict[str, Frame]) -> Frame:
    """Files that each hold one partition."""
    first, *_ = parts = list(frames.values())
    starts = np.cumsum([0, *(part.size for part in parts)])

    def stack(column: Column) -> Column:
        pieces = [next(iter(part.all(column.name, column.use)), None) for part in parts]
        found = [piece for piece in pieces if piece]
        if len(found) < len(parts):
            lacking = parts[pieces.index(None)].name
            fault = f'{lacking} has no column "{column.name}", as {first.name} does. Give all files the same columns.'
            return replace(column, values=np.zeros(starts[-1], np.uint8), fault=fault)

        def locate(row: int) -> tuple[str, str]:
            place = int(starts.searchsorted(row, "right")) - 1
            return found[place].locate(row - int(starts[place]))

        if column.use == "id":
            return replace(column, values=pa.concat_arrays([piece.values for piece in found]), locate=locate)
        offsets = np.cumsum([0, *(len(piece.labels) for piece in found)])
        return replace(
            column,
            values=np.concatenate([piece.values + offset for piece, offset in zip(found, offsets, strict=False)]),
            labels=tuple(label for piece in found for label in piece.labels),
            locate=locate,
            fault=next((piece.fault for piece in found if piece.fault), None),
        )

    columns = [stack(column) for column in first.columns]
    codes = np.repeat(np.arange(len(parts), dtype=np.uint8), np.diff(starts))
    return replace(
        first, columns=[*columns, Column(FROM_FILES, first.name, "label", codes, columns[0].locate, (*frames,))]
    )


def by_model(frame: Frame, long: LongForm) -> list[Frame]:
    """A table in long form, as one for each model, with the score under the model's name."""
    column, score = (
        frame.get(long.model, "label", "data.long.model"),
        frame.get(long.score, "number", "data.long.score"),
    )
    models = column.coded()
    if "" in models.labels:
        column.refuse(models.codes == models.labels.index(""), "is empty", "Give each row its model's name.")
    if len(models.labels) > MAX_MODELS:
        raise InputError(
            f'{frame.name}: "{column.name}" names {len(models.labels):,} models; the limit is {MAX_MODELS}.'
        )
    frames = []
    for place, name in enumerate(models.labels):
        file = f'{frame.name} (model "{name}")'
        columns = [replace(each, file=file, name=name if each is score else each.name) for each in frame.columns]
        part = replace(frame, name=file, header=[*frame.header, name], columns=columns, scores=[(file, name)])
        frames.append(part.take(np.flatnonzero(models.codes == place)))
    return frames


def joined(frames: list[Frame], key: str | None, outcome: str, shared: list[str]) -> Frame:
    """Files that each hold models. `shared` columns must agree wherever two files have them."""
    first, *others = frames
    others = [
        other.take(_matching(first, other, key)) if key else _by_position(first, other, outcome) for other in others
    ]
    whole = replace(
        first,
        header=list(dict.fromkeys(name for frame in frames for name in frame.header)),
        columns=[column for frame in (first, *others) for column in frame.columns],
        scores=[score for frame in frames for score in frame.scores],
        partitions=list(dict.fromkeys(name for frame in frames for name in frame.partitions)),
        predicted={file: name for frame in frames for file, name in frame.predicted.items()},
        features=max(frame.features for frame in frames),
    )
    advice = "Export both from the same rows." if key else "With no id, rows are matched by position: add one (--id)."
    for name in (outcome, *shared, *whole.partitions):
        for one, *rest in filter(None, (whole.all(name, "label"), whole.all(name, "number"))):
            for other in rest:
                other.refuse(_differ(one, other), f"differs from that of {one.file}", advice)
    return whole


def _differ(one: Column, other: Column) -> Array:
    if one.use == "number":
        return np.asarray(~np.isclose(one.sound().values, other.sound().values, 1e-6, 0, equal_nan=True))
    keys = [[truth(label) or fold(label) for label in column.sound().labels] for column in (one, other)]
    places = {key: place for place, key in enumerate({*keys[0], *keys[1]})}
    ours, theirs = (np.array([places[key] for key in each]) for each in keys)
    return np.asarray(ours[one.values] != theirs[other.values])


def _by_position(first: Frame, other: Frame, outcome: str) -> Frame:
    if first.size != other.size or not all(
        each.all(outcome, "label") + each.all(outcome, "number") for each in (first, other)
    ):
        raise InputError(
            f"{first.name} ({first.size:,} rows) and {other.name} ({other.size:,} rows) cannot be matched: with no id, "
            f'both need the same rows and the outcome "{outcome}". Name a column of ids with --id.'
            + " If that column names no models, set long = false under [data]."
            * ("(model " in first.name)
        )
    return other


def _matching(first: Frame, other: Frame, key: str) -> Array:
    """For each row of the first, the row of the other that has its id."""
    import pyarrow.compute as pc

    columns = [frame.get(key, "id", "data.id") for frame in (first, other)]
    ids = [pc.utf8_trim_whitespace(column.values).fill_null("") for column in columns]
    for column, values in zip(columns, ids, strict=True):
        column.refuse(pc.equal(values, "").to_numpy(False), "is empty", "Give every row an id.")
    places = pc.index_in(ids[0], ids[1])
    if len(ids[0]) == len(ids[1]) and not places.null_count and np.bincount(places.to_numpy()).max() == 1:
        return np.asarray(places.to_numpy())
    for column, values in zip(columns, ids, strict=True):
        again = pc.index_in(values, values).to_numpy() != np.arange(len(values))
        examples = quoted(pc.unique(values.filter(again))[:3].to_pylist())
        column.refuse(again, f"repeats an id, such as {examples},", "Keep one row for each id.")
    ours, theirs = (0, 1) if places.null_count else (1, 0)
    lacking = pc.invert(pc.is_in(ids[ours], ids[theirs]))
    what = f"has ids that {columns[theirs].file} lacks, such as {quoted(ids[ours].filter(lacking)[:3].to_pylist())},"
    columns[ours].refuse(lacking.to_numpy(False), what, "Score the same cases with every model.")
    raise AssertionError("ids that are unique and all matched were taken above")
