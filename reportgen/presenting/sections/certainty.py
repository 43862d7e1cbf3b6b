"""How sure the advice is, and what would change it."""

from collections.abc import Iterator

from reportgen.errors import plain
from reportgen.presenting.blocks import Block, Bullets, Chart, Section, Table, Text
from reportgen.presenting.charts.specs import Axis, Bar, Bars
from reportgen.presenting.limits import Room, holds_while, rooms
from reportgen.presenting.notes import check_text, note_texts
from reportgen.presenting.words import Words, sentence

MAX_BARS = 12
_OUTCOMES = {"model": "Use the model", "naive": "Use no model", "inconclusive": "Too close to call"}


def section(words: Words) -> Section:
    verdict, result = words.verdict, words.result
    naive = words.naive(verdict.naive)
    heading = {
        "model": f"The gain over {naive} should exceed {words.about(verdict.low)}",
        "naive": f"No model is shown to beat {naive}",
        "inconclusive": f"The model could lose {words.about(-verdict.low)}, or gain {words.about(verdict.high)}",
    }[verdict.outcome]
    text = (
        f"The {words.confidence} range of the gain, {words.span(verdict)}, allows for the luck of which {words.cases} "
        "were in the data. It covers sampling only: not the amounts assumed, nor a future that differs from the past."
    )
    blocks: list[Block] = [Text(text)]
    if found := rooms(words):
        blocks.append(_tornado(words, found))
    blocks += _default_cutoffs(words)
    if result.scenarios:
        blocks.append(_scenarios(words))
    blocks += filter(None, (checks(words), changes(words)))
    if result.notes:
        blocks.append(Bullets("Notes", note_texts(words)))
    return Section("certainty", "How sure", heading, blocks)


def _tornado(words: Words, found: list[Room]) -> Chart:
    percent, bars = words.figures.percent, []
    for room in found[:MAX_BARS]:
        amount = room.limit.amount
        name = sentence(words.amount_name(amount).removeprefix("the "))
        ceiling = (1 - amount.value) / amount.value if amount.role in ("success_rate", "event_rate") else 1
        span = (-1 if room.down is None else room.down, ceiling if room.up is None else room.up)
        label = plain(name if amount.column else f"{name}: {words.assumed(amount)}")
        bars.append(Bar(label, [(*span, "soft")] if amount.value else [], holds_while(words, room.limit)))
    ticks = [(place / 2, "+" * (place > 0) + percent(place / 2, 0)) for place in range(-2, 3)]
    rows = [
        [
            sentence(words.amount_name(room.limit.amount)),
            words.assumed(room.limit.amount),
            holds_while(words, room.limit),
        ]
        for room in found
    ]
    least = found[0].least
    title = f"No one amount changes the advice until it moves by {percent(least, 0) if least >= 0.01 else 'a hair'}"
    return Chart(
        title if least <= 10 else "No one amount changes the advice",
        "Where the rule, held as it is, still counts more profit than every rule without a model",
        Bars(Axis(ticks, "Change from what is assumed"), bars, 20 if len(bars) < 6 else 14, rule=0),
        Table(title, ["Amount", "Assumed", "The advice holds"], rows, sheet="Limits"),
    )


def _default_cutoffs(words: Words) -> Iterator[Text]:
    best, money, sentences = words.result.best, words.figures.money, []
    ways = {
        "half": "The software’s default cutoff of 0.5",
        "bayes": "Trusting the model’s own predictions (the Bayes cutoff)",
    }
    for key, name in ways.items():
        point = best.cutoffs.get(key)
        if point and point.profit is not None and best.promised_profit is not None:
            gap = round(best.profit, words.figures.digits) - round(point.profit, words.figures.digits)
            cause = ", through miscalibration" if key == "bayes" else ""
            effect = (
                f"lose {money(gap)} on these rows{cause}"
                if gap > 0
                else f"count {money(-gap)} more on these rows"
                if gap
                else "change nothing"
            )
            sentences.append(f"{name} would {effect}.")
    if sentences:
        yield Text(" ".join(sentences))


def _scenarios(words: Words) -> Table:
    result, figures = words.result, words.figures
    rows = []
    given = [("As given", words.verdict, result.best.acted, result.best.expected_profit)]
    for name, found, acted, profit in [
        *given,
        *((name, each, each.acted, each.expected_profit) for name, each in result.scenarios.items()),
    ]:
        advice = f"Keep {words.champion}" if found.keep_champion else _OUTCOMES[found.outcome]
        rows.append(
            [
                name,
                advice,
                found.model,
                figures.count(acted),
                words.about(profit),
                words.about(found.gain),
                words.span(found),
            ]
        )
    changed = [
        f"{name}: "
        + ", ".join(
            f"{key} = {value:g}" if isinstance(value, float) else f"other {key}"
            for key, value in changes
            if value is not None
        )
        for name, changes in result.settings.scenarios.items()
    ]
    header = ["Scenario", "Advice", "Best model", "Acted on", "Expected profit", "Gain", f"{words.confidence} range"]
    same = all(
        (each.outcome, each.model) == (words.verdict.outcome, words.verdict.model) for each in result.scenarios.values()
    )
    title = "The advice is the same in every scenario" if same else "The advice depends on the scenario"
    return Table(
        title, header, rows, [0], 3, f"Model and cutoff are chosen anew for each. {'; '.join(changed)}.", "Scenarios"
    )


def checks(words: Words) -> Table | None:
    found = words.result.checks
    rows = [[each.name, "Passed" if each.passed else "FAILED", sentence(check_text(words, each))] for each in found]
    failed = sum(not each.passed for each in found)
    title = f"{failed} of {len(found)} checks failed" if failed else "Every check passed"
    return Table(title, ["Check", "Result", "Why"], rows, left=3, sheet="Checks") if found else None


def changes(words: Words) -> Table | None:
    found, figures = words.result.changes, words.figures
    if found is None:
        return None
    runs = (found.before, found.now)
    rows = [
        ["Date", *(figures.date(run.created) for run in runs)],
        ["Verdict", *(_OUTCOMES[run.outcome] for run in runs)],
        ["Model", *(run.model for run in runs)],
        ["Cutoff", *(figures.cutoff(run.cutoff) for run in runs)],
        [f"Expected profit per {words.case}", *(figures.price(float(f"{run.expected_per_case:.4g}")) for run in runs)],
    ]
    settings = (
        f"These settings differ: {', '.join(found.settings)}." if found.settings else "The settings are the same."
    )
    note = f"The data {'is the same' if found.same_data else 'differs'}. {settings}"
    return Table("What changed since the previous run", ["", "Before", "Now"], rows, footnote=note, sheet="Changes")
