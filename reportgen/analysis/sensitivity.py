"""What would change the advice: how far each amount can move while the rule, held as it is, still wins."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reportgen.analysis.contest import Contest
from reportgen.analysis.plays import naive_plays
from reportgen.analysis.prices import Prices
from reportgen.analysis.terms import ACT, REST
from reportgen.dataset import Array
from reportgen.result import Amount, Limit, Sensitivity

MAX_AMOUNTS = 24
_STRIDES = (0.25, 1, 8, 1e3, 1e6)
Margins = Callable[[float], Array]


def sensitivity(contest: Contest) -> Sensitivity:
    problem, verdict = contest.problem, contest.verdict
    prices, even, cost = problem.prices, np.ones((problem.prices.strata, 1)), problem.model_cost(contest.best)
    margins = partial(_margins, contest)
    if contest.is_naive(contest.best) or margins(prices, even).min() <= 1e-11 * problem.stake:
        return Sensitivity(limits={}, break_even_success=None, max_model_cost=None)
    limits = {}
    typical = problem.stake / problem.reported.cases
    for key, amount in _largest_amounts(contest).items():
        priced = partial(lambda key, value: margins(prices.changed(key, value), even), key)
        limits[key] = _limit(amount, priced, _domain(amount), abs(amount.value) or typical)
    if cost:
        room = float(margins(prices, even).min())
        limits["model_cost"] = Limit(amount=Amount(role="model_cost", value=cost), low=None, high=cost + room)
    if problem.classes and not prices.experiment:
        shares = problem.reported.total[:, 0] / problem.reported.cases
        for place in [1] if len(shares) == 2 else np.flatnonzero(shares)[:MAX_AMOUNTS]:
            amount = Amount(role="event_rate", value=shares[place], outcome=problem.classes[place])
            tilted = partial(lambda place, rate: margins(prices, _tilt(shares, place, rate)), place)
            key = "event_rate" if len(shares) == 2 else f"rates.{amount.outcome}"
            limits[key] = _limit(amount, tilted, (1e-9, 1 - 1e-9), amount.value)
    replaces = verdict.versus_champion if problem.settings.policy.champion != contest.best else None
    most = min(verdict.gain, (replaces or verdict).gain) + cost
    return Sensitivity(
        limits=limits, break_even_success=_break_even(contest), max_model_cost=most if most > 0 else None
    )


def _margins(contest: Contest, prices: Prices, tilt: Array) -> Array:
    """The recommended rule's counted profit minus each naive rule's."""
    problem = contest.problem
    naive = naive_plays(problem.reported.total * tilt, prices, problem.cap)
    ledgers = np.stack([contest.entries[contest.best].replay(prices, tilt), *(play.ledger for play in naive)], axis=-1)
    profits = prices.profit(ledgers)
    return np.asarray(profits[0] - problem.model_cost(contest.best) - profits[1:])


def _tilt(shares: Array, place: int, rate: float) -> Array:
    tilt = np.full((len(shares), 1), (1 - rate) / (1 - shares[place]))
    tilt[place] = rate / shares[place]
    return tilt


def _largest_amounts(contest: Contest) -> dict[str, Amount]:
    """The amounts that were given; of very many, those that move the most money."""
    prices, amounts = contest.problem.prices, contest.problem.terms.amounts
    moved = dict.fromkeys(amounts, 0.0)
    for term, quantity in zip(
        prices.terms.items, prices.quantities(contest.entries[contest.best].play.ledger), strict=True
    ):
        moved[term.factors[0]] += abs(prices.rate(term) * quantity)
    given = [key for key in amounts if amounts[key].value or key in contest.problem.settings.matrix.cells]
    largest = set(sorted(given, key=lambda key: -moved[key])[:MAX_AMOUNTS])
    return {key: amounts[key] for key in given if key in largest}


def _domain(amount: Amount) -> tuple[float, float]:
    if amount.role == "success_rate":
        return 0, 1
    if amount.column is None and amount.role in ("tp", "fp", "fn", "tn", "cell"):
        return -np.inf, np.inf
    return (0, np.inf) if amount.value > 0 else (-np.inf, 0)


def _limit(amount: Amount, margins: Margins, domain: tuple[float, float], stride: float) -> Limit:
    low, high = (_edge(margins, amount.value, end, stride) for end in domain)
    return Limit(amount=amount, low=low, high=high)


def _edge(margins: Margins, start: float, end: float, stride: float) -> float | None:
    """The nearest value on the way to `end` at which a margin reaches zero."""
    inside, held = start, margins(start)
    for multiple in _STRIDES:
        outside = start + np.sign(end - start) * min(multiple * stride, abs(end - start))
        broken = margins(outside)
        if broken.min() < -1e-12 * np.abs(broken).max():
            return _crossing(margins, inside, held, outside, broken)
        if outside == end:
            break
        inside, held = outside, broken.clip(0)
    return None


def _crossing(margins: Margins, inside: float, held: Array, outside: float, broken: Array) -> float:
    """False position, which is exact at once for straight margins, with halving for those that a cap bends."""
    for attempt in range(100):
        falls = broken < 0
        share = float((held[falls] / (held[falls] - broken[falls])).min())
        guess = inside + (outside - inside) * (0.5 if attempt % 3 == 2 else share)
        found = margins(guess)
        if abs(found.min()) <= 1e-10 * np.abs(held - broken).max() or abs(outside - inside) <= 1e-10 * abs(guess):
            break
        if found.min() > 0:
            inside, held = guess, found
        else:
            outside, broken = guess, found
    return float(guess)


def _break_even(contest: Contest) -> float | None:
    """The success rate at which the rule earns no more than doing nothing. An experiment measures it instead."""
    problem, settings = contest.problem, contest.problem.settings
    prices, ledger = problem.prices, contest.entries[contest.best].play.ledger
    if prices.experiment or settings.matrix.decisions:
        return None
    if settings.matrix.cells:  # where the action fails, an event is worth what a non-event is
        gains = problem.outlook.matrix[:, ACT] - problem.outlook.matrix[:, REST]
        caused = float(prices.gain(ledger[:, :, ACT]) - gains[0] * ledger[:, 0, ACT].sum())
    else:
        failing = prices.changed("success_rate" if settings.kind == "binary" else "per_unit", 0)
        caused = float(prices.worth(ledger) - failing.worth(ledger))
    net = contest.profit(contest.best) - contest.naive_profits["nobody"]
    return prices.values.get("success_rate", 1) * max(1 - net / caused, 0) if caused > 0 else None
