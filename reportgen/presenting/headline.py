"""The verdict in two or three sentences. Page one, the Markdown and the terminal all say these."""

from dataclasses import dataclass

from reportgen.presenting.figures import decimals_for
from reportgen.presenting.words import Words, sentence
from reportgen.result import Range

FAR = 20  # times the rows at hand


@dataclass(frozen=True)
class Headline:
    headline: str
    lead: str
    range: str = ""
    follow: str = ""

    @property
    def paragraph(self) -> str:
        return " ".join(filter(None, (self.lead, self.range, self.follow)))


def uses_model(words: Words) -> bool:
    return words.verdict.keep_champion or words.verdict.outcome != "naive"


def headline(words: Words) -> Headline:
    verdict = words.verdict
    if not uses_model(words):
        return _naive(words)
    if verdict.keep_champion:
        return _keep(words)
    if verdict.versus_champion and words.champion:
        ours, theirs = (words.result.models[name].expected_profit for name in (verdict.model, words.champion))
        return Headline(
            f"Replace {words.champion}: {words.rule(verdict.model)}.",
            f"That earns {_against(words, ours, theirs)} {words.champion} does today.",
            _range(words, verdict.versus_champion),
            _over_naive(words, verdict.model),
        )
    gain = f"{_against(words, words.result.best.expected_profit, _naive_profit(words))} {words.naive(verdict.naive)}"
    if verdict.outcome == "model":
        return Headline(f"{sentence(words.rule(verdict.model))}.", f"That earns {gain}.", _range(words, verdict))
    leaning = (
        "the model is the better bet" if verdict.gain > 0 else f"the evidence leans to {words.naive(verdict.naive)}"
    )
    return Headline(
        f"Too close to call: {verdict.model} may not beat {words.naive(verdict.naive)}.",
        f"{sentence(words.rule(verdict.model, ing=True))} earns {gain}, but that could be luck.",
        _range(words, verdict),
        f"{_settle(words)} Until then, {leaning}.",
    )


def _naive_profit(words: Words) -> float:
    return words.result.naive[words.verdict.naive].profit


def _against(words: Words, ours: float, theirs: float) -> str:
    if round(ours - theirs, words.figures.digits) == 0:
        return "the same as"
    return f"about {words.lead(ours, theirs)} {'more' if ours > theirs else 'less'} than"


def _range(words: Words, found: Range) -> str:
    low, high = words.about(found.low), words.about(found.high)
    return f"We are {words.confidence} sure that the gain lies between {low} and {high}."


def _settle(words: Words) -> str:
    rows = words.verdict.rows_to_settle
    if rows is None:
        return "The gap is too small for more rows to settle."
    more = words.figures.number(rows, min(decimals_for(rows, 2), 0))
    if rows > FAR * words.result.partitions[words.result.reported_on].rows:
        return f"The two are nearly equal: it would take about {more} more rows to settle it."
    return f"About {more} more rows with known outcomes would settle it."


def _over_naive(words: Words, name: str) -> str:
    model = words.result.models[name]
    gain = _against(words, model.expected_profit, _naive_profit(words))
    luck = ", which could be luck" if model.versus_naive.low <= 0 < model.versus_naive.high else ""
    return f"It earns {gain} {words.naive(words.verdict.naive)}{luck}."


def _keep(words: Words) -> Headline:
    verdict, champion, models = words.verdict, words.advised, words.result.models
    rule = words.rule(champion).replace(f" by {champion}", "").removeprefix(f"let {champion} decide: ")
    if verdict.model == champion or verdict.versus_champion is None:
        none = "No challenger earns more." * (len(models) > 1)
        return Headline(f"Keep {champion}: {rule}.", _over_naive(words, champion), _range(words, verdict), none)
    ours, theirs, found = models[verdict.model], models[champion], verdict.versus_champion
    gain = _against(words, ours.expected_profit, theirs.expected_profit)
    if found.gain < 0 <= ours.profit - theirs.profit:
        lead = f"The best challenger, {verdict.model}, is no better once its luck is allowed for."
    else:
        luck = ", but that could be luck" * (found.high > 0)
        lead = f"The best challenger, {verdict.model}, earns {gain} {champion}{luck}."
    follow = [_settle(words)] * (found.gain > 0 and verdict.outcome != "naive")
    follow.append(_over_naive(words, champion).replace("It", f"Today, {champion}", 1))
    return Headline(
        f"Keep {champion}{' for now' * (found.gain > 0)}: {rule}.", lead, _range(words, found), " ".join(follow)
    )


def _naive(words: Words) -> Headline:
    verdict, result = words.verdict, words.result
    why = "makes acting pay" if verdict.naive == "nobody" and not words.named else "beats that"
    advice = f"{sentence(words.naive(verdict.naive, ing=False))}: no model {why}."
    gain = _against(words, result.best.expected_profit, _naive_profit(words))
    drop = f"There is no case for keeping {words.champion}." if words.champion else ""
    if gain == "the same as":
        return Headline(advice, f"The best that {verdict.model} can do is the very same.", follow=drop)
    which = "best model" if result.chosen_on == result.reported_on else "model picked before the final test"
    lead = f"The {which}, {verdict.model}, earns {gain} that{', after its own cost' * bool(result.best.model_cost)}."
    return Headline(advice, lead, _range(words, verdict).replace("the gain", "its gain"), drop)
