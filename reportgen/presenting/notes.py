"""The words of each note and check."""

from collections.abc import Callable
from itertools import groupby

from reportgen.presenting.figures import decimals_for
from reportgen.presenting.words import Words, listed
from reportgen.result import Check, Note, Result

MAX_ALIKE = 3
_MEASURES = {"auc": "AUC", "r2": "R²", "qini": "Qini"}


def _overfit(words: Words, note: Note) -> str:
    trained, held_out = (words.figures.number(figure, 2) for figure in note.figures)
    return (
        f"{note.names[0]} fits its training rows far better than new ones ({_MEASURES[note.names[1]]} {trained} "
        f"against {held_out}). Its profit here is counted on new rows only."
    )


def _few_events(words: Words, note: Note) -> str:
    what = f"with {words.outcome(note.names[0])}" if note.names else f"with any {words.event}"
    return f"The figures rest on only {words.many(note.figures[0])} {what}."


def _promise(words: Words, note: Note) -> str:
    promised, earned = map(words.figures.money, note.figures)
    return f"The scores of {note.names[0]} promise {promised}, but it earned {earned}. Do not budget from them."


def _double_count(words: Words, note: Note) -> str:
    once = note.alternative
    assert once is not None
    share = words.figures.percent((once.acted or 0) / words.result.cases)
    advice = {
        "model": f"the advice is the top {share} by {once.model}, for about {words.about(once.gain)} over no model",
        "naive": f"no model beats {words.naive(once.naive)}",
        "inconclusive": f"it is too close to call (the top {share} by {once.model}, or no model)",
    }[once.outcome]
    return f"One benefit may be counted twice: as a gain when acting, and as a loss when not. Counted once, {advice}."


def _segment_loses(words: Words, note: Note) -> str:
    column, *labels = note.names
    loss = words.about(-note.figures[0])
    return f"The rule loses {loss} where {column} is {listed(labels)}: consider leaving those out."


_WORDING: dict[str, Callable[[Words, Note], str]] = {
    "overfit": _overfit,
    "leak": lambda _, note: f"{note.names[0]} is almost never wrong. Check that it could not see the outcome.",
    "backwards": lambda _, note: (
        f"{note.names[0]} ranks backwards. If its low scores mean the event, it may be the best."
    ),
    "few_events": _few_events,
    "promise": _promise,
    "rows_dropped": lambda words, note: (
        f"Rows dropped for a missing value: {words.figures.count(note.figures[0])} "
        f"({words.figures.percent(note.figures[1])}). The figures hold if they are like the rest."
    ),
    "unused_column": lambda _, note: (
        f"Every row counts once: column {listed(note.names)} was not taken as a count or a weight."
    ),
    "repeated_ids": lambda words, note: (
        f"Rows that repeat an id: {words.figures.count(note.figures[0])}. Each counts as another {words.case}; "
        "if they are copies, the money and the certainty are overstated."
    ),
    "double_count": _double_count,
    "segment_loses": _segment_loses,
    "champion_tuned": lambda _, note: (
        f"The champion, {note.names[0]}, has no cutoff in the settings, so its cutoff was tuned like the others’."
    ),
    "past_approvals": lambda words, _: (
        f"Outcomes are known only for {words.cases} approved in the past. Those declined then may behave differently."
    ),
    "unmeasured": lambda _, note: (
        f"The rows that {note.names[0]} picks lack a treated or a control group, so only their cost is counted."
    ),
}


def note_texts(words: Words) -> list[str]:
    """For a page. Of many notes with one code, the advised model's comes first, and the last few share a line."""
    texts = []
    for _, group in groupby(words.result.notes, lambda note: note.code):
        alike = sorted(group, key=lambda note: note.names[:1] != [words.advised])
        texts += [note.text for note in alike[:MAX_ALIKE]]
        rest = alike[MAX_ALIKE:]
        if len(rest) == 1:
            texts.append(rest[0].text)
        elif rest:
            texts.append(f"The same goes for {listed([note.names[0] for note in rest])}: see report.json.")
    return texts


def with_worded_notes(result: Result) -> Result:
    words = Words(result)
    notes = [note.model_copy(update={"text": _WORDING[note.code](words, note)}) for note in result.notes]
    return result.model_copy(update={"notes": notes})


def check_text(words: Words, check: Check) -> str:
    """With digits enough that the two figures never look equal when they are not."""
    digits = max(words.figures.digits, decimals_for(check.found, 3))
    while (
        not check.passed
        and digits < 12
        and round(check.found, digits) == round(check.needed, digits)
        and check.found != check.needed
    ):
        digits += 1
    found, needed = (words.figures.money(value, digits) for value in (check.found, check.needed))
    if check.name == "beats":
        champion = words.result.settings.checks.beats == "champion"
        rival = words.champion if champion else words.naive(words.verdict.naive)
        if champion and words.champion == words.verdict.model:
            return f"no challenger earns more than {rival}"
        return f"the gain over {rival} is at least {found}; it must be above zero"
    what = "expected profit" if check.name == "min_profit" else f"expected profit per {words.case}"
    return f"{what} is {found}; it must be at least {needed}"
