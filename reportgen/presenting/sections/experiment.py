"""What the experiment shows: the overall effect, whom the action moves, and what is wasted on the others."""

from reportgen.presenting.blocks import Block, Chart, Pair, Section, Table, Text
from reportgen.presenting.plots import Maybes, Scale, each_model, line_chart, series
from reportgen.presenting.sections.targeting import TENTHS, counts_of, random_line, rate, share_scale, shares_of
from reportgen.presenting.words import Words, sentence
from reportgen.result import Experiment, Model

_QUADRANTS = {
    "persuadable": ("Persuadables", "The action helps"),
    "sure_thing": ("Sure things", "Likely to do well anyway"),
    "lost_cause": ("Lost causes", "Unlikely either way"),
    "do_not_disturb": ("Do not disturb", "The action harms"),
}


def section(words: Words) -> Section | None:
    found = words.result.experiment
    if found is None:
        return None
    blocks: list[Block] = [Text(_overall(words, found)), Pair([_by_decile(words), _qini(words, found)])]
    blocks += [_deciles(words), _quadrants(words), _waste(words)]
    change = "raises" if found.uplift > 0 else "cuts"
    heading = f"The action {change} {words.event} by {_size(words, abs(found.uplift))}"
    if found.uplift_low is None or found.uplift_high is None or found.uplift_low <= 0 <= found.uplift_high:
        heading = f"Over all {words.cases}, the action has no clear effect on {words.event}"
    return Section("experiment", "What the experiment shows", heading, blocks)


def _size(words: Words, value: float | None) -> str:
    if not words.result.classes or value is None:
        return words.figures.brief(value)
    return f"{words.figures.brief(100 * value, 2)} points"


def _overall(words: Words, found: Experiment) -> str:
    figures, what = words.figures, "rate of" if words.result.classes else "mean"
    text = (
        f"The {what} {words.event} is {rate(words, found.treated_rate)} among {figures.count(found.treated_cases)} "
        f"treated, and {rate(words, found.control_rate)} among {figures.count(found.control_cases)} left alone. "
        f"The change lies between {_size(words, found.uplift_low)} and {_size(words, found.uplift_high)} "
        f"({words.confidence} range)."
    )
    if found.odds_ratio and found.odds_ratio_low and found.odds_ratio_high:
        odds = [found.odds_ratio, found.odds_ratio_low, found.odds_ratio_high]
        side = "with" if odds[0] >= 1 else "without"
        times, low, high = (
            figures.brief(each, 3 if 0.5 < each < 2 else 2)
            for each in (odds if odds[0] >= 1 else [1 / odds[place] for place in (0, 2, 1)])
        )
        text += f" The odds of {words.event} are {times} times as high {side} the action ({low} to {high})."
    return text


def _by_decile(words: Words) -> Chart:
    deciles, places = words.result.best.deciles, TENTHS
    lines = [
        series("Treated", places, (each.treated_rate for each in deciles), dots=True),
        series("Control", places, (each.control_rate for each in deciles), "dark", 1, dots=True),
    ]
    y = Scale(f"{words.event}, treated against control", "percent" if words.result.classes else "number")
    title = f"In the top tenth the change is {_size(words, deciles[0].uplift)}"
    return line_chart(
        words,
        title,
        Scale(f"Each tenth, down the ranking of {words.short(words.verdict.model)}", "percent", (0, 1)),
        y,
        lines,
    )


def _qini(words: Words, found: Experiment) -> Chart:
    sign = 1 if found.wanted else -1

    def gained(model: Model) -> tuple[Maybes, Maybes]:
        return shares_of(words, model, True), (
            None if each is None else sign * each for each in counts_of(words, model, True).events
        )

    lines = [*each_model(words, gained), random_line(sign * found.uplift * words.result.cases)]
    y = Scale(
        f"Qini curve: {words.event} {'gained' if found.wanted else 'prevented'} by treating a share",
        "number",
    )
    qini = words.result.best.qini
    title = f"The ranking {'beats' if (qini or 0) > 0 else 'does not beat'} chance (Qini {words.figures.number(qini)})"
    return line_chart(words, title, share_scale(words), y, lines)


def _deciles(words: Words) -> Table:
    rows = [
        [
            words.figures.count(place),
            words.figures.count(each.cases),
            *(
                rate(words, value)
                for value in (
                    each.treated_rate,
                    each.control_rate,
                    each.uplift,
                    each.uplift_low,
                    each.uplift_high,
                    each.predicted,
                )
            ),
        ]
        for place, each in enumerate(words.result.best.deciles, 1)
    ]
    header = ["Tenth", sentence(words.cases), "Treated", "Control", "Change", "From", "To", "Predicted"]
    return Table(f"{words.verdict.model} by decile", header, rows, sheet="Deciles")


def _quadrants(words: Words) -> Table:
    result, figures = words.result, words.figures
    rows = [
        [*_QUADRANTS[name], figures.count(cases), figures.percent(cases / result.cases, 0)]
        for name, cases in result.best.quadrants or ()
    ]
    own = (result.settings.data.models or {})[words.verdict.model].low
    note = f"By the limits {'that the model gives for each row' if own else 'measured in each decile'}."
    return Table(
        "Whom the action moves",
        ["", "", sentence(words.cases), "Share"],
        rows,
        left=2,
        footnote=note,
        sheet="Quadrants",
    )


def _waste(words: Words) -> Table:
    figures, models = words.figures, words.result.models
    rows = [
        [
            name,
            figures.count(models[name].acted),
            *map(figures.money, (models[name].spent, models[name].wasted, models[name].profit)),
        ]
        for name in words.ranking
    ]
    note = (
        "Wasted: spent on those who would have done well anyway, as the control group shows. "
        "A model of who is likely to respond tends to pick them; a model of uplift tries not to."
    )
    header = ["Model", "Treated", "Spent", "Wasted", "Counted profit"]
    return Table("What each model spends on those who needed nothing", header, rows, [0], footnote=note, sheet="Waste")
