"""The result in the user's own nouns and verbs."""

import re
from functools import cached_property

from reportgen.presenting.figures import Figures, Shown, decimals_for
from reportgen.result import Amount, Model, Range, Result
from reportgen.settings.labels import truth

OF_TODAYS = " of today’s"
_PREPOSITIONS = ("to", "on", "for", "at", "with", "from", "of", "in", "into")
_GIVING = ("send", "give", "offer", "mail", "email", "e-mail", "make", "show", "grant", "post", "text", "lend", "sell")
_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women", "staff": "staff"}
_CELLS = {
    "tp": "acting on an event",
    "fp": "acting on a non-event",
    "fn": "leaving an event",
    "tn": "leaving a non-event",
}
_ROWS = {"all": "holdout", "validate": "validation", "test": "test", "train": "training"}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: list[str], most: int = 4, letters: int = 100) -> str:
    while most > 2 and len("".join(items[:most])) > letters:
        most -= 1
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} others"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def plural(noun: str) -> str:
    head, space, last = noun.rpartition(" ")
    if last in _PLURALS or not last[-1:].isascii():
        return head + space + _PLURALS.get(last, last)
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("ss", "x", "ch", "sh", "us")) else "" if noun.endswith("s") else "s")


def gerund(verb: str) -> str:
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]|refer|admit|permit|submit", verb):
        return verb + verb[-1] + "ing"
    return re.sub("(?<=[^e])e$", "", verb) + "ing"


class Words:
    def __init__(self, result: Result) -> None:
        self.result, self.style, self.verdict = result, result.settings.report, result.verdict
        sums = [model.profit for model in result.models.values()] + result.best.money
        sums += [naive.profit for naive in result.naive.values()]
        self.figures = Figures(self.style, max(map(abs, sums)))
        if all(abs(value - round(value)) < 1e-9 for value in sums) and max(map(abs, sums)) >= 20:
            self.figures.digits = 0
        self.case, self.cases = self.style.case, self.style.cases or plural(self.style.case)
        self.named = bool(result.settings.matrix.decisions)
        self.champion = result.settings.policy.champion
        self.title = self.style.title or "Model profit report"
        self.confidence = self.figures.percent(self.style.confidence)

    @cached_property
    def ranking(self) -> list[str]:
        """The models, the recommended one first."""
        models = self.result.models
        return sorted(models, key=lambda name: (name != self.verdict.model, -models[name].expected_profit))

    @property
    def advised(self) -> str:
        """The model that page one is about."""
        return (self.verdict.keep_champion and self.champion) or self.verdict.model

    @property
    def within_noise(self) -> list[str]:
        return [name for name, gap in self._gaps if gap.low <= 0 <= gap.high]

    @property
    def clearly_ahead(self) -> list[str]:
        """On the test rows, of the pick that was made on the validation rows."""
        return [name for name, gap in self._gaps if gap.low > 0]

    @property
    def _gaps(self) -> list[tuple[str, Range]]:
        return [(name, gap) for name in self.ranking if (gap := self.result.models[name].versus_best)]

    def short(self, name: str, most: int = 16) -> str:
        """A model's name for the end of a line. Its rank tells it from others that are cut alike."""
        if len(name) <= most:
            return name
        return f"{self.ranking.index(name) + 1}. {name[: most // 2 - 1].rstrip()}…{name[3 - most // 2 :].lstrip()}"

    def rows(self, partition: str) -> str:
        return f"{_ROWS[partition]} rows"

    def many(self, count: float) -> str:
        return f"{self.figures.count(count)} {self.case if count == 1 else self.cases}"

    def outcome(self, label: str) -> str:
        """A class, with its column where the label alone says nothing."""
        bare = all(truth(each) or each.isdigit() for each in self.result.classes)
        return f"{self.result.settings.data.actual} = {label}" if bare else label

    @property
    def event(self) -> str:
        """What is predicted, in quotes: the event's label, or its column where the label is just a yes."""
        classes, actual = self.result.classes, self.result.settings.data.actual
        return f"“{self.outcome(classes[1]) if classes and truth(classes[1]) != '1' else actual}”"

    def act_on(self, whom: str, ing: bool = False) -> str:
        """ "send the offer to {whom}", "call {whom}", or with `ing` "calling {whom}"."""
        verb, *others = (self.style.action.strip() or "act on").split()
        verb = verb[0].lower() + verb[1:] if verb[1:].islower() else verb
        if others[:1] in (["for"], ["as"]) and len(others) > 1:  # flag them for review
            return " ".join([gerund(verb) if ing else verb, whom, *others])
        link = [] if not others or others[-1] in _PREPOSITIONS else ["to" if verb in _GIVING else "for"]
        return " ".join([gerund(verb) if ing else verb, *others, *link, whom])

    def decision(self, name: str) -> str:
        return name if self.named else {"act": "Acted on", "none": "Left alone"}[name]

    def naive(self, name: str, ing: bool = True) -> str:
        share = self.result.naive[name].share
        whom = "everyone" if share == 1 else f"a random {self.figures.percent(share)}"
        if self.named:
            return f"{'choosing' if ing else 'choose'} “{name}” for {whom}"
        return self.act_on(whom, ing) if name == "everyone" else "doing nothing" if ing else "do nothing"

    def naive_label(self, name: str) -> str:
        share = self.result.naive[name].share
        whom = "everyone" if share == 1 else f"a random {self.figures.percent(share)}"
        return f"“{name}” for {whom}" if self.named else sentence(whom if name == "everyone" else "do nothing")

    def rule(self, name: str, ing: bool = False) -> str:
        """What a model's rule says to do."""
        model, result = self.result.models[name], self.result
        if result.kind == "nominal":
            return f"{'letting' if ing else 'let'} {name} decide" + f": {self.split(model)}" * (not ing)
        end = "top" if model.direction == "high" else "lowest-scoring"
        whom = f"the {end} {self.figures.percent((model.acted or 0) / result.cases)} of {self.cases} by {name}"
        whom += " and the amount at stake" * model.by_money
        if not self.named:
            return self.act_on(whom, ing)
        rest, top = result.decisions
        return f"{'choosing' if ing else 'choose'} “{top}” for {whom}, and “{rest}” for the rest"

    def split(self, model: Model) -> str:
        """The decisions that a rule gives, the commonest first."""
        given = sorted((-cases, name) for name, cases in model.decisions.items() if cases)
        return listed([f"“{name}” for {self.figures.percent(-cases / self.result.cases)}" for cases, name in given], 3)

    def selection(self, model: Model) -> str:
        """The cutoff, as it is applied."""
        if model.cutoff is None:
            return "acts on nobody"
        what = "an expected gain" if model.by_money else "a score"
        side = "or more" if model.direction == "high" else "or less"
        part = model.share_at_cutoff or 1
        tie = f" ({self.figures.percent(part)} of those exactly at it, picked at random)" if part < 1 else ""
        return f"picks {self.cases} with {what} of {self.figures.cutoff(model.cutoff)} {side}{tie}"

    @cached_property
    def rounding(self) -> int:
        """The decimals of money that the leading range supports."""
        found = self.verdict.versus_champion
        found = found if found and found.high > found.low else self.verdict
        half = (found.high - found.low) / 2
        digits = decimals_for(half, 2) if half else self.figures.digits
        return min(digits, self.figures.digits)

    def about(self, value: float) -> Shown:
        """Rounded to what the range supports, but never to nothing."""
        vanishes = abs(value) >= 10.0**-self.figures.digits and not round(value, self.rounding)
        digits = decimals_for(value, 1) if vanishes else self.rounding
        return self.figures.compact(value, digits) if self.rounding <= -6 else self.figures.money(value, digits)

    def lead(self, ours: float, theirs: float) -> Shown:
        """The size of a difference, as the two rounded figures give it."""
        return self.about(abs(round(ours, self.rounding) - round(theirs, self.rounding)) or abs(ours - theirs))

    def span(self, found: Range) -> str:
        return f"{self.about(found.low)} to {self.about(found.high)}"

    def amount_name(self, amount: Amount) -> str:
        if amount.role == "cell":
            name = (
                f"the {'loss' if self.result.settings.loss else 'worth'} of “{amount.decision}” on “{amount.outcome}”"
            )
        elif amount.role in _CELLS:
            name = f"the {'loss from' if self.result.settings.loss else 'worth of'} {_CELLS[amount.role]}"
        else:
            name = {
                "value": "the worth of a success"
                if self.result.kind == "binary"
                else f"the worth of each {self.event}",
                "per_unit": f"the worth of a unit of {self.event}",
                "success_rate": "the success rate",
                "incentive": "the incentive",
                "cost": f"the cost of “{amount.decision}”" if amount.decision else "the cost of an action",
                "fixed_cost": "the fixed cost",
                "model_cost": "the model’s cost",
                "event_rate": f"the {self.event if len(self.result.classes) == 2 else f'“{amount.outcome}”'} rate",
            }[amount.role]
        return name

    def amount_is(self, amount: Amount) -> str:
        """The start of a sentence that ends in the amount."""
        if amount.role == "cost":
            return f"“{amount.decision}” costs" if amount.decision else "an action costs"
        name = self.amount_name(amount)
        return f"{name.removeprefix('the worth of ')} is worth" if name.startswith("the worth of ") else f"{name} is"

    def amount_value(self, amount: Amount, value: float | None = None) -> Shown:
        """An amount's own value, or another on its scale."""
        value = amount.value if value is None else value
        if amount.column:
            return Shown(self.figures.percent(value) + OF_TODAYS, value, "percent")
        if amount.role in ("success_rate", "event_rate"):
            return self.figures.percent(value)
        return self.figures.price(value)

    def assumed(self, amount: Amount) -> str:
        return f"from {amount.column}" if amount.column else self.amount_value(amount)
