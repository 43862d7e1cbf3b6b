"""Where the money comes from."""

from math import prod

from reportgen.presenting.blocks import Block, Section, Table, Text
from reportgen.presenting.figures import Shown
from reportgen.presenting.words import Words, sentence
from reportgen.result import Line

MAX_LINES = 30
MAX_COLUMNS = 6


def section(words: Words) -> Section:
    result, best, money = words.result, words.result.best, words.figures.money
    parts = words.figures.rounded_parts([*best.money, -best.fixed_cost, -best.model_cost])
    gains, costs = (money(sum(max(sign * part, 0) for part in parts)) for sign in (1, -1))
    heading = f"With {words.verdict.model}, gains of {gains} meet costs of {costs}"
    rule = (
        f"gives each {words.case} the decision of highest expected profit"
        if result.kind == "nominal"
        else words.selection(best)
    )
    blocks: list[Block] = [Text(f"The rule {rule}. {_counted_on(words)}"), _statement(words)]
    if best.confusion:
        blocks.append(_confusion(words))
    elif result.kind == "nominal":
        blocks.append(_cells(words))
    sentences = []
    if best.promised_profit is not None:
        sentences.append(
            f"The model’s own scores promised {money(best.promised_profit)}; it earned {money(best.profit)}."
        )
    if result.perfect.profit is not None:
        sentences.append(
            f"Knowing every outcome in advance would earn {money(result.perfect.profit)}, the ceiling for any model."
        )
    return Section(
        "money", "Where the money comes from", heading, [*blocks, *([Text(" ".join(sentences))] if sentences else [])]
    )


def _counted_on(words: Words) -> str:
    result = words.result
    rows = f"{words.figures.count(result.partitions[result.reported_on].rows)} {words.rows(result.reported_on)}"
    scaled = result.partitions[result.reported_on].rows != result.cases
    chosen = (
        f"It was chosen on the {words.rows(result.chosen_on)} and"
        if result.chosen_on != result.reported_on
        else "It is"
    )
    return f"{chosen} counted on the {rows}{f', scaled to {words.many(round(result.cases))}' if scaled else ''}."


def line_name(words: Words, line: Line) -> str:
    amount = words.result.amounts[line.amounts[0]]
    if amount.role == "cost":
        return f"Cost of “{line.decision}”" if words.named else "Cost of the actions"
    if line.outcome is None:
        return f"{'Change in' if words.result.kind == 'uplift' else 'Total'} {words.event} among those acted on"
    what = "Incentive taken" if amount.role == "incentive" else words.decision(line.decision)
    return f"{what}, {words.outcome(line.outcome)}"


def _statement(words: Words) -> Table:
    result, best, figures = words.result, words.result.best, words.figures
    entries: list[tuple[list[str], float]] = []
    for line, quantity, money in zip(result.lines, best.quantities, best.money, strict=True):
        first, *others = (result.amounts[key] for key in line.amounts)
        factors = [figures.percent(each.value) for each in others if each.value != 1]
        if line.unit == "money":
            cases = best.cells[line.decision][line.outcome].cases if line.outcome else best.decisions[line.decision]
            cells = [figures.count(cases), " × ".join([f"from {first.column}", *factors])]
        else:
            each = figures.price(line.sign * first.value)
            cells = [figures.count(quantity), " × ".join([each, *factors]) if factors else each]
        if money or (quantity and prod(each.value for each in (first, *others))):
            entries.append(([line_name(words, line), *cells], money))
    if len(entries) > MAX_LINES:
        entries.sort(key=lambda entry: -abs(entry[1]))
        entries[MAX_LINES:] = [(["All other cells", "", ""], sum(money for _, money in entries[MAX_LINES:]))]
    once = {"Fixed cost": best.fixed_cost, "Cost of the model": best.model_cost}
    entries += [([name, "", ""], -cost) for name, cost in once.items() if cost]
    amounts = figures.adding_up([money for _, money in entries])
    rows = [[*cells, amount] for (cells, _), amount in zip(entries, amounts, strict=True)]
    total = sum(figures.rounded_parts([money for _, money in entries]))  # on a half, the two may round apart
    rows.append(["Counted profit", "", "", Shown(figures.money(total), best.profit, "money", figures.digits)])
    strong = [len(rows) - 1]
    if best.optimism:
        luck = round(best.expected_profit, figures.digits) - total
        rows.append(["Allowance for picking the best rule on these same rows", "", "", figures.money(luck)])
        rows.append(["Expected profit", "", "", figures.money(best.expected_profit)])
        strong.append(len(rows) - 1)
    return Table("Count × amount", ["", "Count", "Each", "Profit"], rows, strong, sheet="Statement")


def _confusion(words: Words) -> Table:
    result, figures = words.result, words.figures
    cells = [(decision, outcome) for decision in reversed(result.decisions) for outcome in reversed(result.classes)]
    found = [result.best.cells[decision][outcome] for decision, outcome in cells]
    profits = figures.adding_up([cell.profit for cell in found])
    names = ("Right to act", "Acted in vain", "Missed", "Right to leave")
    names = ("Right", "Wrong", "Wrong", "Right") if words.named else names
    rows = [
        [
            name,
            f"{words.decision(decision)}, {words.outcome(outcome)}",
            figures.count(cell.cases),
            profit,
            figures.money(cell.missed),
        ]
        for name, (decision, outcome), cell, profit in zip(names, cells, found, profits, strict=True)
    ]
    header = ["", "Decision and outcome", sentence(words.cases), "Gain or loss", "Short of the best"]
    return Table("Right and wrong decisions", header, rows, left=2, sheet="Confusion")


def _cells(words: Words) -> Table:
    result, best, figures = words.result, words.result.best, words.figures
    if len(result.classes) > MAX_COLUMNS:
        profits = figures.adding_up([sum(cell.profit for cell in row.values()) for row in best.cells.values()])
        rows = [
            [name, figures.count(cases), profit]
            for (name, cases), profit in zip(best.decisions.items(), profits, strict=True)
        ]
        return Table("Decisions", ["Decision", sentence(words.cases), "Profit"], rows, sheet="Decisions")
    in_turn = iter(figures.adding_up([cell.profit for row in best.cells.values() for cell in row.values()]))
    rows = []
    for name, row in best.cells.items():
        rows.append([name, sentence(words.cases), *(figures.count(cell.cases) for cell in row.values())])
        rows.append(["", "Profit", *(next(in_turn) for _ in row)])
    header = ["Decision", "", *map(words.outcome, result.classes)]
    return Table("Decisions by outcomes", header, rows, left=2, sheet="Decisions")
