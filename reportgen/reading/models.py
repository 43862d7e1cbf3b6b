"""Which columns are models, where the settings do not say. In doubt, the candidates are listed."""

import re
from collections import defaultdict
from itertools import combinations

import numpy as np

from reportgen.errors import InputError, quoted
from reportgen.reading import conventions
from reportgen.reading.columns import Column
from reportgen.reading.conventions import is_a, match
from reportgen.reading.frame import Frame
from reportgen.reading.gather import stem
from reportgen.settings.labels import find, fold
from reportgen.settings.schema import MAX_MODELS, ModelSpec, Settings


def find_models(frame: Frame, settings: Settings, classes: tuple[str, ...]) -> dict[str, ModelSpec]:
    by_file: dict[str, list[Column]] = defaultdict(list)
    for file, name in frame.scores:
        by_file[file] += frame.all(name, "number", file)[:1]
    if settings.data.long:
        return {columns[0].name: ModelSpec(column=columns[0].name) for columns in by_file.values()}
    found = {file: _in_file(frame, columns, settings, classes) for file, columns in by_file.items()}
    names = [name for models in found.values() for name in models]
    several = len({column.file for column in frame.columns}) > 1
    models = {}
    for file, specs in found.items():
        for name, spec in specs.items():
            clash = names.count(name) > 1 or (
                several and len(specs) == 1 and not conventions.ALGORITHM.search(fold(name))
            )
            label = (
                stem(file) if sum(stem(other) == stem(file) for other in found) == 1 else "/".join(file.split("/")[-2:])
            )
            shown = name if not clash else label if len(specs) == 1 else f"{label}: {name}"
            models[shown] = spec.model_copy(update={"path": file}) if several else spec
    if not models or len(models) > MAX_MODELS:
        others = [name for name in frame.header if name and fold(name) != fold(settings.data.actual or "")]
        fault = (
            f"{len(models)} columns are scores, and the limit is {MAX_MODELS}"
            if models
            else "no column is plainly a score"
        )
        raise InputError(f"{frame.name}: {fault}. Name the models with --models; the columns are {quoted(others)}.")
    return models


def _in_file(frame: Frame, columns: list[Column], settings: Settings, classes: tuple[str, ...]) -> dict[str, ModelSpec]:
    outcome = settings.data.actual
    if len(classes) > 2:
        return _by_class(columns, classes)
    if settings.kind == "uplift" and any(conventions.EXPERIMENT.search(fold(column.name)) for column in columns):
        raise _doubt(columns, 'some may be parts of one model: {treated = "...", control = "..."} under data.models')
    if not classes:
        named = [each for each in columns if is_a("amount", each.name, outcome)]
        named += [
            each for each in columns if each not in named and _named(each, conventions.ALGORITHM if named else None)
        ]
        if not named and len(columns) > 1:
            raise _doubt(columns, "any may be a feature")
        chosen = named or columns
    else:
        fractions = [column for column in columns if _is_fraction(column, settings.kind == "uplift")]
        chosen, rest = _tools_columns(fractions, outcome, classes, frame.predicted)
        # Beside a tool's own columns stand the features that it was given.
        chosen += [each for each in rest if _named(each, conventions.ALGORITHM)] if chosen else _plain(rest, frame)
    return {column.name: ModelSpec(column=column.name) for column in columns if column in chosen}


def _named(column: Column, pattern: re.Pattern[str] | None = None) -> bool:
    return bool((pattern or conventions.SCORE).search(fold(column.name)))


def _doubt(columns: list[Column], why: str) -> InputError:
    names = [column.name for column in columns]
    likely = [column.name for column in columns if _named(column)] or names
    return InputError(
        f"{columns[0].file}: the scores may be {quoted(names)}, but {why}. "
        f"Name the models, as in --models {','.join(likely[:8])}"
    )


def _is_fraction(column: Column, signed: bool) -> bool:
    if column.fault:
        return True  # so that its fault is named, unless it proves to be a feature
    values, lowest = column.values, -1 if signed else 0
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(low):
        return _named(column, conventions.ALGORITHM)
    if low < lowest or high > 1:
        outside = (values < lowest) | (values > 1)
        if outside.mean() < (0.5 if _named(column) else 0.2) and (values[~outside] % 1 > 0).any():
            column.refuse(
                outside,
                f"is outside {lowest}..1",
                "Correct it, name the models with --models, or an experiment's groups with --treatment.",
            )
        return False
    whole = all(((part == part.round()) | np.isnan(part)).all() for part in (values[:1000], values))
    return not whole and (low < high or _named(column))


def _complementary(one: Column, other: Column) -> bool:
    if one.fault or other.fault:
        return False
    return all(not (np.abs(one.values[:rows] + other.values[:rows] - 1) > 0.011).any() for rows in (8, 10_000))


def _tools_columns(
    columns: list[Column], outcome: str | None, classes: tuple[str, ...], predicted: dict[str, str]
) -> tuple[list[Column], list[Column]]:
    """Those that a tool wrote as the event's chance, and those that no tool explains."""
    chosen, explained = [], []
    for template in dict.fromkeys(conventions.templates("chance")):
        labels = [(match(template, column.name, outcome), column) for column in columns if column.name not in explained]
        pair = {find(label, classes): column for label, column in labels if label and find(label, classes) is not None}
        if template in conventions.NUMBERED and (len(pair) < 2 or not _complementary(pair[0], pair[1])):
            continue
        if list(pair) == [0]:
            raise InputError(
                f'{pair[0].file}: "{pair[0].name}" is the chance of "{classes[0]}", but the event is "{classes[1]}". '
                f'Set --event {classes[0]}, or give that model direction = "low".'
            )
        chosen += [pair[1]] if pair else []
        explained += [column.name for column in pair.values()]
    roles: tuple[conventions.Role, ...] = ("event_chance", "confidence")
    for role in roles:
        found = [column for column in columns if is_a(role, column.name, outcome)]
        if (
            role == "confidence"
            and fold(predicted.get(columns[0].file, "") if columns else "") == conventions.PYCARET_2[0]
        ):
            found += [column for column in columns if fold(column.name) == conventions.PYCARET_2[1]]
        chosen = chosen or found
        explained += [column.name for column in found]
    for one, other in combinations([column for column in columns if column.name not in explained], 2):
        if one.name not in explained and other.name not in explained and _complementary(one, other):
            chosen.append(_of_event(one, other, classes))
            explained += [one.name, other.name]
    return chosen, [column for column in columns if column.name not in explained]


def _of_event(one: Column, other: Column, classes: tuple[str, ...]) -> Column:
    """Of two columns that add up to 1, the one whose name has the event where the other's differs."""
    words = [re.findall(r"[^\W\d_]+|\d+", fold(column.name)) for column in (one, other)]
    own = [" ".join(word for word in ours if word not in theirs) for ours, theirs in (words, words[::-1])]
    places = [find(label, classes) for label in own]
    if sorted(places, key=str) not in ([0, 1], [1, None]):
        raise _doubt([one, other], f'they add up to 1, and only one can be the chance of "{classes[1]}"')
    return one if places[0] == 1 else other


def _plain(columns: list[Column], frame: Frame) -> list[Column]:
    unnamed = [column for column in columns if not _named(column)]
    features = [
        column
        for column in columns
        if _named(column, conventions.FEATURE) and not _named(column, conventions.ALGORITHM)
    ]
    if [each for each in features if not _named(each)] or (unnamed and len(columns) > 1 and frame.features):
        raise _doubt(columns, f"{quoted(each.name for each in features or unnamed)} may be a feature")
    return columns


def _by_class(columns: list[Column], classes: tuple[str, ...]) -> dict[str, ModelSpec]:
    """Sets of columns whose names differ only by the class."""
    sets: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for column in columns:
        for label in classes:
            for before, found, after in (
                fold(column.name).partition(fold(label)),
                fold(column.name).rpartition(fold(label)),
            ):
                if found:
                    sets[before, after][label] = column.name
    whole = {key: found for key, found in sets.items() if len(found) == len(classes)}
    names = {key: " ".join(key).strip(" _.=()-") for key in whole}
    return {
        (names[key] if len(whole) > 1 or conventions.ALGORITHM.search(names[key] + " ") else "") or "model": ModelSpec(
            classes=found
        )
        for key, found in whole.items()
    }
