"""Which columns may be what, judged by the header and the first rows. Only those are then loaded."""

from collections.abc import Iterator

from reportgen.errors import InputError, quoted
from reportgen.reading import conventions
from reportgen.reading.conventions import is_a, match
from reportgen.reading.formats.table import Table
from reportgen.reading.numbers import MISSING, readings
from reportgen.settings.labels import find, fold, truth
from reportgen.settings.schema import MAX_CLASSES, MAX_MODELS, LongForm, Settings

MANY_FRACTIONS = 60
_GLANCE = 40  # cells


def labels_in(table: Table, place: int) -> set[str]:
    labels = {fold(cell) for cell in set(table.preview(place))} - set(MISSING)
    return {truth(label) or label for label in labels}


def numbers_in(table: Table, place: int) -> list[float] | None:
    """The first numbers, where most of the cells are numbers. An empty column may hold them further down."""
    cells = [cell for cell in table.preview(place)[:_GLANCE] if cell.strip().casefold() not in MISSING]
    numbers = [min(found.values(), key=abs) for cell in cells if (found := readings(cell))]
    return numbers if 2 * len(numbers) >= len(cells) else None


def pycaret_2(table: Table) -> bool:
    """Whether "Label" is a prediction: its "Score" is never under a half, or it is the Score cut at a half."""
    label, score = (table.keys.index(key) if key in table.keys else None for key in conventions.PYCARET_2)
    if label is None:
        return False
    seen = labels_in(table, label)
    rivals = [place for place in range(min(len(table.keys), 500)) if place != label and seen == labels_in(table, place)]
    if score is None:
        return bool(rivals) and table.header[label] == "Label" and any(key.startswith("score_") for key in table.keys)
    scores = numbers_in(table, score) or [0]
    cut = [str(int(value >= 0.5)) for value in scores] == [truth(cell) for cell in table.preview(label)[: len(scores)]]
    return bool(rivals) and (min(scores) >= 0.5 or cut)


def predicted_label(table: Table, outcome: str | None) -> int | None:
    for place, name in enumerate(table.header):
        if is_a("predicted", name, outcome) and name != outcome and len(labels_in(table, place)) <= 2:
            values = numbers_in(table, place) or []
            if all(value.is_integer() for value in values):
                return place
    is_outcome = fold(outcome or "") == conventions.PYCARET_2[0]
    return table.keys.index(conventions.PYCARET_2[0]) if not is_outcome and pycaret_2(table) else None


def outcome_candidates(table: Table, amount: bool) -> list[str]:
    """From the strongest sign that there is: a tool's own reference, the name, the classes that are predicted."""
    roles: tuple[conventions.Role, ...] = ("amount",) if amount else ("chance", "predicted")
    naming = [template for role in roles for template in conventions.templates(role) if "{outcome}" in template]

    def plausible(place: int) -> bool:
        return numbers_in(table, place) is not None if amount else len(labels_in(table, place)) <= MAX_CLASSES

    def referred_to(place: int) -> bool:
        key = table.keys[place]
        for other in (other for other in table.keys if key and key in other and key != other):
            for template in naming:
                label = match(template, other, key)
                predicted = label is not None and (label == "" or "predicted" in template)
                if predicted or (label and (truth(label) or label) in labels_in(table, place)):
                    return True
        return False

    places = range(len(table.keys))
    predicted = None if amount else predicted_label(table, None)
    found = [place for place in places if len(places) < 2000 and referred_to(place) and plausible(place)]
    named = [place for place in places if table.keys[place] in conventions.OUTCOMES and place != predicted]
    found = found or (named if len(named) < 2 else [place for place in named if plausible(place)])
    if not found and not amount and (classes := _predicted_classes(table, predicted)):
        others = [place for place in places if not is_a("predicted", table.header[place], None) and place != predicted]
        found = [place for place in others if set() < labels_in(table, place) <= classes]
    return [table.header[place] for place in found]


def _predicted_classes(table: Table, predicted: int | None) -> set[str]:
    classes = set() if predicted is None else labels_in(table, predicted)
    for template in conventions.templates("chance"):
        labels = {truth(label) or label for key in table.keys if (label := match(template, key, None))}
        if template == "{label}":
            labels &= {"0", "1"}
        elif template.startswith("p{"):
            labels = {label for label in labels if label.isdigit()}
        classes |= labels if len(labels) > 1 else set()
    return classes | {"0", "1"} if classes & {"0", "1"} else classes


def find_outcome(tables: list[Table], settings: Settings) -> str:
    for table in tables:
        found = outcome_candidates(table, settings.profit.per_unit is not None)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{table.name}: the outcome may be any of {quoted(found)}. Name it with --actual.")
    table = tables[0]
    few = [name for place, name in enumerate(table.header[:500]) if len(labels_in(table, place)) in (1, 2)]
    raise InputError(
        f"{table.name}: no column is plainly the outcome. Name it with --actual; "
        f"the candidates are {quoted(few if few and settings.profit.per_unit is None else table.header)}."
    )


def partition_candidates(table: Table, taken: set[int]) -> Iterator[int]:
    for place, key in enumerate(table.keys):
        if place not in taken:
            named = key in conventions.PARTITION_COLUMNS or key in conventions.PARTITION_CODES
            cells = [
                fold(cell) for cell in set(table.preview(place)[:: max(table.preview_rows // 100, 1)]) if cell[:1] > "9"
            ]
            if named or any(cell in conventions.PARTITION_WORDS for cell in cells):
                yield place


def score_candidates(table: Table, taken: set[int], settings: Settings, outcome: str) -> tuple[list[int], int]:
    """The columns that may be models, and how many columns of other numbers there are."""
    lowest = -1 if settings.kind == "uplift" else 0
    bounded = settings.profit.per_unit is None
    found, features = [], 0
    for place, name in enumerate(table.header):
        skipped = place in taken or is_a("other", name, outcome) or conventions.ID.search(name)
        if skipped and not (place not in taken and conventions.ALGORITHM.search(table.keys[place])):
            continue
        numbers = numbers_in(table, place)
        if numbers is None:
            continue
        inside = sum(lowest <= value <= 1 for value in numbers)
        if not bounded or 2 * inside > len(numbers) or not numbers or conventions.ALGORITHM.search(table.keys[place]):
            found.append(place)
        else:
            features += 1
    if len(found) > MANY_FRACTIONS:
        classes = [fold(label) for label in settings.outcomes]
        named = [
            place
            for place in found
            if conventions.SCORE.search(key := table.keys[place])
            or any(label in key for label in classes)
            or any(match(each, key, outcome) for each in conventions.templates("chance") if each != "{label}")
        ]
        features += len(found) - len(named) if named else 0
        found = named or found
    if len(found) > MAX_MODELS * max(len(settings.outcomes), 2):
        raise InputError(
            f"{table.name}: {len(found):,} columns may be scores, and the limit is {MAX_MODELS} models. "
            "Name the models with --models."
        )
    return found, features


def long_form(table: Table, settings: Settings, outcome: str) -> LongForm | None:
    """A column that names several models, beside one of scores. Pooling such rows would count each case again."""
    segments = [table.find(name) for name in settings.data.segments]
    names = [place for key in conventions.LONG_FORM if (place := table.find(key)) is not None and place not in segments]
    names = [place for place in names if table.keys[place] != "model" or not numbers_in(table, place)]
    several = (place for place in names if len(table.load({place: {"label"}}, None)[0].labels) > 1)
    if (model := next(several, None)) is None:
        return None
    taken = {place for place in (*names, table.find(outcome)) if place is not None}
    scores = [table.header[place] for place in score_candidates(table, taken, settings, outcome)[0]]
    if sum(bool(conventions.ALGORITHM.search(fold(name))) for name in scores) > 1:
        return None  # the models stand side by side, and that column is a feature
    event = settings.data.event or "1"
    labels = {name: [match(each, name, outcome) for each in conventions.templates("chance")] for name in scores}
    of_event = [name for name in scores if any(label and find(label, [event]) == 0 for label in labels[name])]
    named = [column for spec in (settings.data.models or {}).values() for column in spec.columns if column in scores]
    scores = named or of_event or [name for name in scores if conventions.SCORE.search(fold(name))] or scores
    if len(scores) != 1:
        raise InputError(
            f'{table.name}: column "{table.header[model]}" seems to name each row\'s model, and the score may be '
            f'{quoted(scores or table.header)}. Set long = {{model = "...", score = "..."}} under [data], '
            "or long = false if it names no models."
        )
    return LongForm(model=table.header[model], score=scores[0])


def find_id(tables: list[Table]) -> str | None:
    """The one column of ids that all these tables have: by its name, or else as text that never repeats."""
    first = tables[0]
    shared = [
        place
        for place, key in enumerate(first.keys)
        if key not in conventions.LONG_FORM and all(key in table.keys for table in tables)
    ]
    row_numbers = [place for place in shared if first.keys[place] == conventions.ROW_NUMBER]
    named = [place for place in shared if conventions.ID.search(first.header[place])]
    unique = (place for place in shared if len(set(cells := first.preview(place))) == len(cells) > 2)
    found = row_numbers or named or [place for place in unique if numbers_in(first, place) is None]
    if len(found) > 1:
        names = quoted(first.header[place] for place in found)
        raise InputError(f"{first.name}: rows could be matched by {names}. Choose one with --id.")
    return first.header[found[0]] if found else None
