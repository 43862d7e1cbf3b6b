"""The models side by side."""

from reportgen.presenting.blocks import Block, Section, Table
from reportgen.presenting.words import Words, listed

ROOM = 28  # characters for a cutoff and a profit, side by side
CUTOFFS = {
    "profit": "Most profit",
    "bayes": "Bayes: trusts the scores",
    "ks": "KS: best separation",
    "central": "Central: the event rate",
    "half": "Default: 0.5",
}


def section(words: Words) -> Section:
    result, best, close = words.result, words.verdict.model, words.within_noise
    if len(result.models) == 1:
        heading = f"{best} is the only candidate"
    elif words.clearly_ahead:
        heading = f"{best} was the pick, but {listed(words.clearly_ahead, 3)} did clearly better on the test rows"
    elif close:
        heading = f"{best} is the pick, with {listed(close, 3)} within noise of it"
    else:
        heading = f"{best} is clearly ahead of the other {'model' if len(result.models) == 2 else 'models'}"
    blocks: list[Block] = [side_by_side(words)]
    if result.best.cutoffs:
        blocks.append(_cutoffs(words))
    return Section("models", "Models side by side", heading, blocks)


def side_by_side(words: Words) -> Table:
    result, figures = words.result, words.figures
    luck = any(model.optimism for model in result.models.values())
    numbered = any(words.short(name) != name for name in result.models)
    rows = []
    for place, name in enumerate(words.ranking, 1):
        model = result.models[name]
        gap = model.versus_best
        rows.append(
            [
                f"{place}. " * numbered + name + " (held)" * (model.held and result.kind != "nominal"),
                figures.cutoff(model.cutoff),
                figures.count(model.acted),
                figures.money(model.profit),
                figures.money(model.expected_profit),
                figures.signed(gap.gain) if gap else "",
                words.span(gap) if gap else "",
                figures.number(gap.auc_z, 1) if gap else "",
            ]
        )
    for name, naive in result.naive.items():
        rows.append(
            [words.naive_label(name), "", "", figures.money(naive.profit), figures.money(naive.profit), "", "", ""]
        )
    several = len(result.models) > 1
    long_cutoffs = several and max(len(row[1]) + len(row[3]) for row in rows) > ROOM
    columns = {
        "Rule": True,
        "Cutoff": result.kind != "nominal" and not long_cutoffs,
        "Acted on": result.best.acted is not None,
        "Counted profit": True,
        "Expected profit": luck,
        "Against the pick": several,
        f"{words.confidence} range": several,
        "AUC z": several and result.kind == "binary",
    }
    kept = [
        [cell for cell, shown in zip(row, columns.values(), strict=True) if shown] for row in [list(columns), *rows]
    ]
    note = "A range that holds zero is within noise." * several + " Each cutoff is in report.json." * long_cutoffs
    note += " AUC z: DeLong’s test against the pick; beyond ±2 is a real difference." * columns["AUC z"]
    if several and result.chosen_on != result.reported_on:
        note += f" The pick was made on the {words.rows(result.chosen_on)}, so another may be ahead here."
    return Table(
        f"Profit on the {words.rows(result.reported_on)}", kept[0], kept[1:], [0], footnote=note, sheet="Models"
    )


def _cutoffs(words: Words) -> Table:
    best, figures = words.result.best, words.figures
    rows = [
        [CUTOFFS[key], figures.cutoff(point.cutoff), figures.count(point.acted), figures.money(point.profit)]
        for key, point in best.cutoffs.items()
        if point.acted is not None
    ]
    note = "The first two cutoffs are on the expected gain, in money; the others are on the score." * best.by_money
    header = ["Way to set it", "Cutoff", "Acted on", "Counted profit"]
    return Table(f"What each cutoff of {words.verdict.model} earns", header, rows, footnote=note, sheet="Cutoffs")
