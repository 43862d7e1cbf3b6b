"""Whom to act on: profit along the ranking, campaign sizes, gains, lift and segments."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from reportgen.presenting.blocks import Block, Chart, Pair, Section, Table, Text
from reportgen.presenting.charts.specs import FULL, Series
from reportgen.presenting.figures import Shown
from reportgen.presenting.plots import Maybes, Scale, each_model, line_chart, series, share
from reportgen.presenting.words import Words, listed, sentence
from reportgen.result import Counts, Curve, Model, Slice

MAX_SEGMENTS = 25
MAX_CLASS_CHARTS = 12
TENTHS = [place / 10 for place in range(1, 11)]


def section(words: Words) -> Section:
    blocks = [*(_by_class(words) if words.result.kind == "nominal" else _along_ranking(words)), *_segments(words)]
    return Section("targeting", "Whom to act on", _heading(words), blocks)


def curve_of(model: Model, by_score: bool = False) -> Curve:
    curve = (model.score_curve if by_score else None) or model.curve
    assert curve is not None
    return curve


def counts_of(words: Words, model: Model, by_score: bool = False) -> Counts:
    return curve_of(model, by_score).counts[words.result.reported_on]


def shares_of(words: Words, model: Model, by_score: bool = False) -> list[float]:
    return [acted / words.result.cases for acted in counts_of(words, model, by_score).acted]


def share_scale(words: Words) -> Scale:
    return Scale(f"Share of {words.cases}, best prospects first", "percent", (0, 1))


def rate(words: Words, value: float | None) -> Shown:
    """An event's rate, or a mean amount."""
    return words.figures.percent(value, 1) if words.result.classes else words.figures.brief(value)


def _heading(words: Words) -> str:
    best, percent = words.result.best, words.figures.percent
    if words.result.kind == "nominal":
        return f"{words.verdict.model} chooses {words.split(best)}"
    most = next((each for each in best.slices if each.basis == "most"), None)
    if most is None:
        return f"No share of the {words.cases} pays its way"
    top, all_ = (percent((acted or 0) / words.result.cases) for acted in (most.acted, best.acted))
    if (most.acted or 0) < (best.acted or 0) and top != all_:
        return f"The rule picks the top {all_}; the top {top} alone bring most of the gain"
    return f"The rule picks the top {all_} of {words.cases}"


def _along_ranking(words: Words) -> Iterator[Block]:
    result, best = words.result, words.result.best
    profits = each_model(
        words, lambda model: (shares_of(words, model), counts_of(words, model).profit or []), wide=True
    )
    chosen = (best.acted or 0) / result.cases
    yield line_chart(
        words,
        f"{words.verdict.model} counts {words.figures.money(best.profit)} at {words.figures.percent(chosen)}",
        share_scale(words),
        Scale("Counted profit" + (", without the cap" if result.settings.policy.has_cap else ""), "money"),
        profits,
        FULL,
        mark=(chosen, best.profit),
    )
    yield _slices(words)
    if words.named:
        yield _approvals(words)
    if result.kind != "uplift":
        if (result.partitions[result.reported_on].events or 0) > 0:
            yield Pair([_gains(words), _lift(words)])
        yield _deciles(words)


def _slices(words: Words) -> Table:
    result, figures, slices = words.result, words.figures, words.result.best.slices
    policy = result.settings.policy

    def name(each: Slice) -> str:
        if each.basis == "cap":
            cap = "budget" if policy.budget else "cap"
            return {0.5: f"Half the {cap}", 1: f"The {cap}", 2: f"Twice the {cap}"}[each.size]
        return (
            f"Top {figures.percent(each.size)}"
            if each.basis == "share"
            else f"Fewest for {figures.percent(each.size)} of the best"
        )

    what = {"binary": "Rate", "regression": "Mean", "uplift": "Effect"}[result.kind]
    header = ["", sentence(words.cases), f"{what} among them", f"{what} in the rest", "Profit", "Spent", "Return"]
    rows: list[list[str]] = [
        [
            name(each),
            figures.count(each.acted),
            rate(words, each.rate),
            rate(words, each.rest_rate),
            figures.money(each.profit),
            figures.money(each.spent),
            figures.percent(each.return_on_spend, 0),
        ]
        for each in slices
    ]
    kept = 7 if any(each.spent for each in slices) else 5
    note = f"{what}: of {words.event}." + " Return: what acting adds, over what it spends." * (kept == 7)
    strong = [place for place, each in enumerate(slices) if (each.basis, each.size) == ("cap", 1)]
    return Table(
        "A smaller or a larger campaign",
        header[:kept],
        [row[:kept] for row in rows],
        strong,
        footnote=note,
        sheet="Campaign sizes",
    )


def _approvals(words: Words) -> Chart:
    """The share that gets the welcome decision, and the rate of the unwelcome outcome among them."""
    result, counts = words.result, counts_of(words, words.result.best)
    cutoffs, events = curve_of(result.best).cutoff, result.partitions[result.reported_on].events or 0
    high = result.best.cells[result.decisions[1]][result.classes[1]].profit > 0
    given = [acted if high else result.cases - acted for acted in counts.acted]
    wrong = [
        acted - (found or 0) if high else events - (found or 0)
        for acted, found in zip(counts.acted, counts.events, strict=True)
    ]
    decision, outcome = result.decisions[high], words.outcome(result.classes[not high])
    lines = [
        series(f"“{decision}” rate", cutoffs, (cases / result.cases for cases in given)),
        series(
            f"{outcome} rate among them",
            cutoffs,
            (share(bad, cases if cases > 1e-9 else 0) for bad, cases in zip(wrong, given, strict=True)),
            "dark",
            1,
        ),
    ]
    rule = None if result.best.cutoff is None else (result.best.cutoff, "chosen")
    title = f"The more get “{decision}”, the more of them turn out {outcome}"
    return line_chart(
        words, title, Scale("Cutoff", "number"), Scale("Rates by cutoff", "percent", (0, 1)), lines, FULL, rule=rule
    )


def random_line(height: float = 1) -> Series:
    return series("Random", [0, 1], [0, height], "naive", 4)


def _gains(words: Words) -> Chart:
    result = words.result
    total = result.partitions[result.reported_on].events

    def captured(model: Model) -> tuple[Maybes, Maybes]:
        return shares_of(words, model, True), (share(events, total) for events in counts_of(words, model, True).events)

    title = f"The top 20% hold {words.figures.percent(result.best.deciles[1].captured)} of the total"
    y = Scale(f"Cumulative gains: share of all {words.event} reached", "percent")
    return line_chart(words, title, share_scale(words), y, [*each_model(words, captured), random_line()])


def _lift(words: Words) -> Chart:
    def lift(model: Model) -> tuple[Maybes, Maybes]:
        return TENTHS, (
            total / count for count, total in enumerate(accumulate(each.lift or 0 for each in model.deciles), 1)
        )

    lines = [*each_model(words, lift, dots=True), replace(random_line(), points=[(0, 1), (1, 1)])]
    title = f"The top tenth is {words.figures.number(words.result.best.deciles[0].lift, 1)} times the average"
    return line_chart(words, title, share_scale(words), Scale("Cumulative lift", "number"), lines)


def _deciles(words: Words) -> Table:
    figures, binary = words.figures, words.result.kind == "binary"
    rows = [
        [
            figures.count(place),
            figures.count(each.cases),
            figures.count(each.events),
            rate(words, each.rate),
            rate(words, each.predicted),
            figures.number(each.lift, 2),
            figures.percent(each.captured, 1),
        ]
        for place, each in enumerate(words.result.best.deciles, 1)
    ]
    header = [
        "Tenth",
        sentence(words.cases),
        *(("Events", "Rate") if binary else ("Total", "Mean")),
        "Predicted",
        "Lift",
        "Captured",
    ]
    return Table(f"{words.verdict.model} by decile", header, rows, sheet="Deciles")


def _by_class(words: Words) -> Iterator[Block]:
    best, figures = words.result.best, words.figures
    if best.bands:
        last = len(best.bands) - 1
        ends = [
            f"{'up to' if place else 'under'} {figures.brief(band.end, 4)}" for place, band in enumerate(best.bands)
        ]
        parts = [f"“{band.decision}” {end}" for band, end in zip(best.bands, [*ends[:-1], "above that"], strict=True)]
        yield Text(
            f"By the score of {words.verdict.model}: {', '.join(parts)}."
            if last
            else f"Every score gets “{best.bands[0].decision}”."
        )
        rows = [[band.decision, figures.brief(band.start, 6), figures.brief(band.end, 6)] for band in best.bands]
        yield Table("Score bands", ["Decision", "From", "To"], rows, sheet="Bands")
    charts = []
    for label, gains in list(best.class_gains.items())[:MAX_CLASS_CHARTS]:
        shares = [place / (len(gains) - 1) for place in range(len(gains))]
        lines = each_model(words, lambda model: (shares, model.class_gains[label]))  # noqa: B023
        title = f"The top 20% hold {figures.percent(gains[len(gains) // 5])} of {words.outcome(label)}"
        x = Scale(f"Share of {words.cases}, likeliest first", "percent", (0, 1))
        charts.append(
            line_chart(words, title, x, Scale("Cumulative gains", "percent", (0, 1)), [*lines, random_line()])
        )
    yield from (Pair(charts[place : place + 2]) for place in range(0, len(charts), 2))


def _segments(words: Words) -> Iterator[Table]:
    figures = words.figures
    for column, segments in words.result.best.segments.items():
        ordered = sorted(segments.items(), key=lambda item: (not item[1].loses, -item[1].cases))
        profits = figures.adding_up([each.profit or 0 for _, each in ordered])
        rows = [
            [
                label,
                "Loses money" * each.loses,
                figures.count(each.cases),
                figures.count(each.acted),
                figures.money(None) if each.profit is None else profit,
            ]
            for (label, each), profit in zip(ordered, profits, strict=True)
        ]
        losing = [label for label, each in ordered if each.loses]
        title = f"By {column}: " + (
            f"the rule loses money in {listed(losing)}" if losing else "none clearly loses money"
        )
        note = "Before one-off costs."
        note += " Each segment’s effect is measured on its own rows, so they need not add up." * (
            words.result.kind == "uplift"
        )
        note += f" Of {len(rows)} segments, the losing and the largest; report.json has all." * (
            len(rows) > MAX_SEGMENTS
        )
        header = [column, "", sentence(words.cases), "Acted on", "Profit"]
        yield Table(title, header, rows[:MAX_SEGMENTS], left=2, footnote=note, sheet=f"By {column}")
