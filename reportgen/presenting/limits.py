"""What would change the advice, in words."""

import math
from dataclasses import dataclass

from reportgen.presenting.figures import Shown, decimals_for
from reportgen.presenting.words import OF_TODAYS, Words
from reportgen.result import Limit


@dataclass(frozen=True)
class Room:
    """How far an amount can move, as shares of its value. None is no limit."""

    limit: Limit
    down: float | None
    up: float | None

    @property
    def least(self) -> float:
        return min((abs(side) for side in (self.down, self.up) if side is not None), default=math.inf)


def rooms(words: Words) -> list[Room]:
    """The amounts with the least room first."""
    found = []
    for limit in words.result.sensitivity.limits.values():
        value = limit.amount.value
        sides = [None if side is None or not value else (side - value) / abs(value) for side in (limit.low, limit.high)]
        found.append(Room(limit, *sides))
    return sorted(found, key=lambda room: room.least)


def edge(words: Words, limit: Limit, value: float) -> Shown:
    """A limit, rounded towards the assumed value, so that the advice does hold up to what is printed."""
    amount = limit.amount
    is_share = amount.column or amount.role in ("success_rate", "event_rate")
    digits = max(decimals_for(value, 2), min(decimals_for(value - amount.value, 2), 8))
    if is_share:
        digits = max(decimals_for(min(value, abs(1 - value)), 1), 2 if 0.095 < value < 0.905 or value > 1.095 else 3)
    inwards = math.ceil if value < amount.value else math.floor
    return words.amount_value(amount, inwards(round(value * 10**digits, 6)) / 10**digits)


def holds_while(words: Words, limit: Limit) -> str:
    low, high = (None if side is None else edge(words, limit, side) for side in (limit.low, limit.high))
    if low and high:
        return f"between {low.removesuffix(OF_TODAYS)} and {high}"
    return f"over {low}" if low else f"under {high}" if high else "at any value"


def tightest(words: Words) -> str | None:
    """For page one. The success rate has a sentence of its own there."""
    for room in rooms(words):
        if room.least < math.inf and room.limit.amount.role != "success_rate":
            claim = "It beats using no model" if words.champion else "The advice holds"
            return f"{claim} while {words.amount_is(room.limit.amount)} {holds_while(words, room.limit)}."
    return None
