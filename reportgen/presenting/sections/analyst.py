"""For the analyst: fit by partition, and the diagnostic charts."""

from collections.abc import Iterator

from reportgen.presenting.blocks import Block, Chart, Pair, Section, Table, Text
from reportgen.presenting.charts.specs import FULL, HALF, Axis, Bar, Bars, Tone
from reportgen.presenting.figures import Unit
from reportgen.presenting.plots import Maybes, Scale, each_model, line_chart, series, share
from reportgen.presenting.sections.targeting import counts_of, curve_of, random_line
from reportgen.presenting.words import Words
from reportgen.result import Counts, Model, Totals

_RANKING = {
    "auc": "AUC",
    "gini": "Gini",
    "ks": "KS",
    "average_precision": "Avg. precision",
    "brier": "Brier",
    "log_loss": "Log loss",
}
_AT_CUTOFF = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PV+",
    "npv": "PV−",
    "f1": "F1",
}
_MEASURES = {
    "binary": _RANKING,
    "nominal": {"auc": "AUC (Hand and Till)", "log_loss": "Log loss", "accuracy": "Accuracy"},
    "regression": {"rmse": "RMSE", "mae": "MAE", "r2": "R²"},
    "uplift": {"qini": "Qini"},
}
_CELLS: list[tuple[str, Tone]] = [
    ("True positive", "strong"),
    ("False negative", "soft"),
    ("False positive", "dark"),
    ("True negative", "light"),
]
_UNIT = (0.0, 1.0)


def section(words: Words) -> Section:
    result, figures = words.result, words.figures
    measures = _MEASURES[result.kind]
    key = "r2" if result.kind == "regression" else next(iter(measures))
    value = figures.number(getattr(result.best.fit[result.reported_on], key))
    heading = (
        f"{words.verdict.model} scores {measures[key].split(' (')[0]} {value} on the {words.rows(result.reported_on)}"
    )
    blocks: list[Block] = [_fit(words, "Fit by partition", measures, words.ranking, "Fit")]
    if result.kind == "binary":
        blocks += _binary(words)
    elif result.kind != "nominal":
        blocks.append(Pair([_profit_by_cutoff(words), *_calibration(words)]))
    if mean := result.mean_rule:
        rmse, mae = figures.brief(mean.rmse, 4), figures.brief(mean.mae, 4)
        blocks.insert(1, Text(f"Predicting the mean for everyone has RMSE {rmse} and MAE {mae}."))
    return Section("analyst", "For the analyst", heading, blocks)


def _fit(words: Words, title: str, measures: dict[str, str], names: list[str], sheet: str) -> Table:
    result, figures, rows = words.result, words.figures, []
    for name in names:
        for place, (partition, fit) in enumerate(result.models[name].fit.items()):
            values = (
                figures.brief(getattr(fit, key), 4) if key in ("rmse", "mae") else figures.number(getattr(fit, key))
                for key in measures
            )
            rows.append([name * (not place), partition, *values])
    return Table(title, ["Model", "Rows", *measures.values()], rows, left=2, sheet=sheet)


def _binary(words: Words) -> Iterator[Block]:
    best, figures = words.result.best, words.figures
    fit, totals = best.fit[words.result.reported_on], words.result.partitions[words.result.reported_on]
    yield _fit(words, f"{words.verdict.model} at its cutoff", _AT_CUTOFF, words.ranking[:1], "Fit at the cutoff")
    yield Pair([_profit_by_cutoff(words), _cutoff_plot(words, totals)])
    yield _classification(words)
    rates = {id(model): _rates(counts_of(words, model, True), totals) for model in words.result.models.values()}
    roc = each_model(words, lambda model: (rates[id(model)]["fallout"], rates[id(model)]["Sensitivity"]))
    precision = each_model(words, lambda model: (rates[id(model)]["Sensitivity"], rates[id(model)]["PV+"]))
    yield Pair(
        [
            line_chart(
                words,
                f"An event outranks a non-event {figures.percent(fit.auc)} of the time",
                Scale("1 − specificity", "percent", _UNIT),
                Scale("ROC: sensitivity", "percent", _UNIT),
                [*roc, random_line()],
            ),
            line_chart(
                words,
                f"Precision averages {figures.percent(fit.average_precision)}",
                Scale("Recall", "percent", _UNIT),
                Scale("Precision-recall: precision", "percent", _UNIT),
                precision,
            ),
        ]
    )
    yield from _calibration(words, FULL)


def _cells(counts: Counts, totals: Totals) -> list[tuple[float, float, float, float]]:
    """True positives, false negatives, false positives and true negatives at each cutoff."""
    events = totals.events or 0
    pairs = [(acted, found or 0) for acted, found in zip(counts.acted, counts.events, strict=True)]
    return [(tp, events - tp, acted - tp, totals.cases - events - acted + tp) for acted, tp in pairs]


def _rates(counts: Counts, totals: Totals) -> dict[str, list[float | None]]:
    cells = _cells(counts, totals)
    return {
        "Sensitivity": [share(tp, tp + fn) for tp, fn, _, _ in cells],
        "Specificity": [share(tn, tn + fp) for _, _, fp, tn in cells],
        "PV+": [share(tp, tp + fp) for tp, _, fp, _ in cells],
        "Accuracy": [share(tp + tn, totals.cases) for tp, _, _, tn in cells],
        "fallout": [share(fp, tn + fp) for _, _, fp, tn in cells],
    }


def _cutoff_scale(model: Model) -> Scale:
    return Scale("Cutoff on the expected gain", "money") if model.by_money else Scale("Cutoff", "number")


def _chosen(model: Model) -> tuple[float, str] | None:
    return None if model.cutoff is None else (model.cutoff, "chosen")


def _profit_by_cutoff(words: Words) -> Chart:
    best = words.result.best
    line = series(words.short(words.verdict.model), curve_of(best).cutoff, counts_of(words, best).profit or [])
    peak = max(line.points, key=lambda point: point[1], default=(None, None))[0]
    title = f"Profit on these rows peaks near {words.figures.brief(peak, 2)}"
    return line_chart(
        words, title, _cutoff_scale(best), Scale("Counted profit by cutoff", "money"), [line], rule=_chosen(best)
    )


def _cutoff_plot(words: Words, totals: Totals) -> Chart:
    best = words.result.best
    rates, fit = _rates(counts_of(words, best), totals), best.fit[words.result.reported_on]
    styles: dict[str, tuple[Tone, int]] = {
        "Sensitivity": ("strong", 0),
        "Specificity": ("dark", 0),
        "PV+": ("dark", 1),
        "Accuracy": ("grey", 2),
    }
    lines = [series(name, curve_of(best).cutoff, rates[name], *style) for name, style in styles.items()]
    title = f"The cutoff finds {words.figures.percent(fit.sensitivity)} of the events"
    return line_chart(
        words, title, _cutoff_scale(best), Scale("Cutoff plot", "percent", _UNIT), lines, rule=_chosen(best)
    )


def _classification(words: Words) -> Chart:
    result, figures, curve = words.result, words.figures, curve_of(words.result.best)
    points = result.best.cutoffs
    named = {"chosen": result.best.cutoff, "Bayes": points["bayes"].cutoff}
    named |= {} if result.best.by_money else {"default": points["half"].cutoff}
    cutoffs = {
        cutoff: name
        for name, cutoff in reversed(named.items())
        if cutoff in curve.cutoff and (cutoff is not None or name == "chosen")
    }
    bars, rows = [], []
    for cutoff, name in reversed(cutoffs.items()):
        for partition, totals in result.partitions.items():
            cells = _cells(curve.counts[partition], totals)[curve.cutoff.index(cutoff)]
            edges = [sum(cells[:place]) / totals.cases for place in range(5)]
            label = f"{'none' if cutoff is None else figures.brief(cutoff)} ({name}), {partition}"
            spans = [(edges[place], edges[place + 1], tone) for place, (_, tone) in enumerate(_CELLS)]
            bars.append(Bar(label, spans, f"{figures.percent((cells[0] + cells[3]) / totals.cases, 0)} right"))
            rows.append([label, *map(figures.count, cells)])
    ticks = [(place / 4, str(figures.percent(place / 4, 0))) for place in range(5)]
    title = "Each cutoff trades missed events for false alarms"
    table = Table(title, ["Cutoff, rows", *(name for name, _ in _CELLS)], rows, sheet="Classification")
    return Chart(
        title, "Event classification by cutoff and partition", Bars(Axis(ticks), bars, 13, key=_CELLS, size=7.5), table
    )


def _calibration(words: Words, width: float = HALF) -> list[Chart]:
    result, uplift = words.result, words.result.kind == "uplift"

    def pairs(model: Model) -> tuple[Maybes, Maybes]:
        return [each.predicted for each in model.deciles], [
            each.uplift if uplift else each.rate for each in model.deciles
        ]

    lines = each_model(words, pairs, width != HALF, dots=True)
    values = [value for line in lines for point in line.points for value in point]
    if not values:
        return []
    unit: Unit = "percent" if result.classes else "number"
    span, own = (min(0, *values), max(values)), lines[0].points
    title = "What the models predict, against what happened"
    if own:
        gap = sum(abs(predicted - found) for predicted, found in own) / len(own)
        size = f"{words.figures.brief(100 * gap, 2)} points" if result.classes else words.figures.brief(gap, 2)
        title = f"By decile, predictions are off by {size}"
    y = Scale("Calibration: actual against predicted", unit, span)
    return [
        line_chart(
            words, title, Scale("Predicted", unit, span), y, [*lines, series("Perfect", span, span, "naive", 4)], width
        )
    ]
