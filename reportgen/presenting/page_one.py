"""The page that decides the matter alone: what to do, what that earns, and how sure it is."""

import math

from reportgen.errors import plain
from reportgen.presenting.blocks import Chart, KeyFigure, PageOne, Table
from reportgen.presenting.charts.specs import Bar, Bars, Tone
from reportgen.presenting.figures import decimals_for
from reportgen.presenting.headline import headline, uses_model
from reportgen.presenting.limits import tightest
from reportgen.presenting.notes import check_text
from reportgen.presenting.plots import Scale, axis
from reportgen.presenting.words import Words, listed, sentence
from reportgen.result import Amount

MAX_WARNINGS = 3
MAX_NAIVE = 4
LONG_HEADLINE = 80  # characters, past which base.html sets it smaller
_HEIGHTS = {"a4": 528, "letter": 478}  # points, for the chart and all text that can grow
_PITCHES = (11.5, 72)


def page_one(words: Words) -> PageOne:
    result, style = words.result, words.style
    said = headline(words)
    warnings = [f"Check {each.name} failed: {check_text(words, each)}." for each in result.checks if not each.passed]
    warnings += [note.text for note in result.notes if note.page_one]
    if len(warnings) > MAX_WARNINGS:
        more = len(warnings) - MAX_WARNINGS + 1
        warnings[MAX_WARNINGS - 1 :] = [f"{more} more cautions could change the advice: see the full report’s notes."]
    facts, commentary = _facts(words), style.commentary or ""
    scope = " ".join(filter(None, (f"Figures for {words.many(round(result.cases))}", style.period)))
    dateline = " · ".join(filter(None, (style.author, words.figures.date(result.provenance.created), scope)))
    texts = [
        (said.headline, 38, 29) if len(said.headline) <= LONG_HEADLINE else (said.headline, 47, 23),
        (f"{said.lead} {said.range} {said.follow}", 72, 18),
        (words.title + dateline, 90, 14),
        (commentary, 95, 15),
        *((text, 95, 17) for text in warnings),
        *((fact.label, 80, 16) for fact in facts),
    ]
    room = _HEIGHTS[style.paper] - sum(math.ceil(_width(text) / letters) * height for text, letters, height in texts)
    chart = _chart(words, room - 20 * bool(commentary))
    return PageOne(
        dateline, said.headline, said.lead, said.range, said.follow, _figures(words), chart, facts, warnings, commentary
    )


def _width(text: str) -> float:
    return sum(1.8 if ord(letter) > 0x2E7F else 1.25 if letter.isupper() else 1 for letter in text)


def _figures(words: Words) -> list[KeyFigure]:
    result, figures = words.result, words.figures
    profit = "extra profit expected" if result.kind == "uplift" else "expected profit"
    if not uses_model(words):
        naive = result.naive[words.verdict.naive]
        acted = 0 if words.verdict.naive == "nobody" and not words.named else naive.share * result.cases
        return [
            KeyFigure(words.about(naive.profit), f"{profit}, with no model"),
            KeyFigure(figures.count(round(acted)), _of_all(words, words.verdict.naive)),
            KeyFigure(words.about(result.best.expected_profit), "with the best model"),
        ]
    model = result.models[words.advised]
    decision = (
        max(model.decisions, key=lambda name: model.decisions[name])
        if result.kind == "nominal"
        else result.decisions[1]
    )
    acted = model.acted if result.kind == "nominal" and model.acted is not None else model.decisions[decision]
    label = _of_all(words, None if result.kind == "nominal" and model.acted is not None else decision)
    beyond = model.spent > (result.settings.policy.budget or math.inf) * (1 + 1e-9)
    if model.spent > 0:
        third = KeyFigure(
            words.about(model.spent), "spent in all, with costs outside the budget" if beyond else "spent"
        )
    elif model.confusion:
        reached = figures.percent(model.fit[result.reported_on].sensitivity)
        third = KeyFigure(reached, f"of all {words.event} outcomes are among them")
    else:
        each = model.expected_profit / result.cases
        third = KeyFigure(figures.money(each, max(decimals_for(each, 2), 0)), f"for each {words.case}")
    return [KeyFigure(words.about(model.expected_profit), profit), KeyFigure(figures.count(round(acted)), label), third]


def _of_all(words: Words, decision: str | None) -> str:
    return (
        f"of {words.many(round(words.result.cases))} {f'get “{decision}”' if words.named and decision else 'acted on'}"
    )


def _facts(words: Words) -> list[KeyFigure]:
    result, sensitivity = words.result, words.result.sensitivity
    advised = uses_model(words) and words.advised == words.verdict.model
    holds = [tightest(words)] if advised and words.verdict.outcome == "model" else []
    if advised and sensitivity.max_model_cost and words.verdict.outcome == "model":
        gross = result.best.expected_profit + result.best.model_cost
        holds.append(f"The model pays if it costs under {words.lead(gross, gross - sensitivity.max_model_cost)}.")
    facts = {
        "Also good": _rivals(words) if advised and (words.verdict.outcome == "model" or words.clearly_ahead) else "",
        "Limits": " ".join(filter(None, holds)),
        "Assumes": _assumptions(words, advised),
    }
    if result.changes:
        before, now = (
            words.figures.price(float(f"{run.expected_per_case:.3g}"))
            for run in (result.changes.before, result.changes.now)
        )
        whose = "Profit" if advised else "The best model’s profit"
        facts["Since last run"] = f"{whose} for each {words.case} went from {before} to {now}."
    return [KeyFigure(name, text) for name, text in facts.items() if text]


def _rivals(words: Words) -> str:
    best, models = words.verdict.model, words.result.models
    close = [name for name in words.within_noise if name != words.champion]
    if words.clearly_ahead:
        return f"{listed(words.clearly_ahead, 3)} did clearly better in the final test, after {best} had been picked."
    if not close:
        return ""
    ahead = words.result.chosen_on != words.result.reported_on and models[close[0]].profit > models[best].profit
    text = f"{listed(close, 3)} {'is' if len(close) == 1 else 'are'} so close that the difference may be luck."
    return text + f" {best} was picked before this final test." * ahead


def _assumptions(words: Words, advised: bool) -> str:
    result = words.result
    amounts = [
        each for each in result.amounts.values() if each.value and (each.role, each.value) != ("success_rate", 1)
    ]
    amounts += [Amount(role="model_cost", value=result.best.model_cost)] * bool(result.best.model_cost)
    if len(amounts) > (most := 3 if words.named else 6):
        amounts = sorted(amounts, key=lambda each: (each.column is None, -abs(each.value)))
    parts = [
        f"{words.amount_is(each)} {f'an amount from {each.column}' if each.column else words.assumed(each)}"
        for each in amounts
    ]
    parts[most:] = ["the other amounts are as given"] * (len(parts) > most)
    if result.kind != "uplift" and uses_model(words):
        always = ", every time" * (not words.named and not result.settings.profit.success_rate)
        parts.append(f"the {'decision' if words.named else 'action'} causes the gain{always}")
    stated = sentence(listed(parts, len(parts), 999)) + "."
    return " ".join(filter(None, (stated, _break_even(words) if advised else "", _cap(words))))


def _cap(words: Words) -> str:
    policy, figures = words.result.settings.policy, words.figures
    caps = [
        policy.budget and f"a budget of {figures.price(policy.budget)}",
        policy.max_actions and words.many(policy.max_actions),
        policy.max_share and f"{figures.percent(policy.max_share)} of {words.cases}",
    ]
    what = f"“{policy.capped}” is" if policy.capped else "Actions are"
    return f"{what} limited to {listed([cap for cap in caps if cap])}." if policy.has_cap else ""


def _break_even(words: Words) -> str:
    needed = words.result.sensitivity.break_even_success
    if not needed:
        return ""
    digits = max(decimals_for(needed, 2), 2) if needed < 0.095 else 2
    least = words.figures.percent(math.ceil(round(needed * 10**digits, 6)) / 10**digits)
    return f"It breaks even at a success rate of {least}."


def _chart(words: Words, height: float) -> Chart:
    result, verdict = words.result, words.verdict
    base, by_model = result.naive[verdict.naive].profit, uses_model(words)
    others: list[tuple[str, float, Tone, bool]] = []
    half = result.best.cutoffs.get("half")
    if half and half.profit is not None and not words.named and half.profit < result.best.expected_profit:
        others.append((f"{words.short(verdict.model, 24)}, only above a 50% chance", half.profit, "soft", False))
    for name in sorted(result.naive, key=lambda name: -result.naive[name].profit)[:MAX_NAIVE]:
        others.append(
            (
                f"{words.naive_label(name)} (no model)",
                result.naive[name].profit,
                "naive",
                not by_model and name == verdict.naive,
            )
        )
    fit = max(int((height - 16) / _PITCHES[0]) - len(others), 2)
    names = sorted(words.ranking, key=lambda name: name not in (verdict.model, words.champion))[:fit]
    bars, rows = [], []
    for name in (name for name in words.ranking if name in names):
        model, label = result.models[name], plain(f"{name} (in use today)" if name == words.champion else name)
        tones: dict[str, Tone] = {verdict.model: "soft"}
        tones |= {words.advised: "dark" if words.advised != verdict.model else "strong"} if by_model else {}
        spans = [(0.0, model.expected_profit, tones.get(name, "light"))]
        whisker = (base + model.versus_naive.low, base + model.versus_naive.high)
        bars.append(
            Bar(label, spans, str(words.about(model.expected_profit)), whisker, by_model and name == words.advised)
        )
        rows.append([label, words.about(model.expected_profit), words.span(model.versus_naive)])
    for label, profit, tone, bold in others:
        bars.append(Bar(plain(label), [(0, profit, "dark" if bold else tone)], str(words.about(profit)), bold=bold))
        rows.append([label, words.about(profit), ""])
    values = [0, *(value for bar in bars for value in (bar.spans[0][1], *(bar.whisker or ())))]
    pitch = min(max((height - 16) / len(bars), _PITCHES[0]), _PITCHES[1])
    spec = Bars(axis(words, Scale("", "money"), values, 6), bars, pitch, base, size=9 if pitch > 21 else 8)
    title = "Expected profit" + (
        f", best {len(names)} of {len(result.models)} models" if len(names) < len(result.models) else ""
    )
    caption = (
        f"A model clearly beats {words.naive(verdict.naive)} where its thin line ({words.confidence} range) "
        "is wholly right of the dashed one."
    )
    header = ["Rule", "Expected profit", f"Gain over no model, {words.confidence} range"]
    return Chart(title, caption, spec, Table(title, header, rows))
