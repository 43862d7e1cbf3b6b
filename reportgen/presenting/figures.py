"""The one place where numbers become text."""

import copy
import math
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Literal

from babel import Locale, UnknownLocaleError, dates, numbers

from reportgen.errors import InputError
from reportgen.settings.schema import Style

Unit = Literal["money", "number", "percent"]
NOT_APPLICABLE = "n/a"


class Shown(str):
    """Text that remembers its number, for the workbook."""

    value: float | None
    unit: Unit
    digits: int

    def __new__(cls, text: str, value: float | None = None, unit: Unit = "number", digits: int = 0) -> "Shown":
        shown = super().__new__(cls, text.replace("-", "−"))
        shown.value, shown.unit, shown.digits = value, unit, digits
        return shown


def locale_of(style: Style) -> Locale:
    """Also checks the currency, so that a slip is refused before any work."""
    try:
        locale = Locale.parse(style.locale.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise InputError(f'report.locale: "{style.locale}" is unknown. Give one such as "en_GB" or "de_DE".') from None
    if style.currency.upper() not in Locale("en").currencies:
        raise InputError(f'report.currency: "{style.currency}" is unknown. Give a code such as "USD" or "EUR".')
    return locale


def decimals_for(value: float, significant: int) -> int:
    """The decimals that show so many significant digits; negative for tens and above."""
    return significant - 1 - math.floor(math.log10(abs(value))) if value else 0


class Figures:
    def __init__(self, style: Style, size: float) -> None:
        """`size` is that of the report's largest sum of money."""
        self.locale, self.currency = locale_of(style), style.currency.upper()
        self.cents = numbers.get_currency_precision(self.currency)
        self.digits = 0 if size >= 1000 else max(self.cents, min(decimals_for(size, 3), 8))
        self._patterns = {
            "money": self.locale.currency_formats["standard"],
            "number": self.locale.decimal_formats[None],
            "percent": self.locale.percent_formats[None],
        }

    def _show(self, value: float | None, unit: Unit, digits: int) -> Shown:
        if value is None:
            return Shown(NOT_APPLICABLE)
        rounded = round(value, digits + 2 * (unit == "percent")) + 0.0
        if abs(rounded) >= 1e18:
            return Shown(f"{rounded:.3g}", value, unit)
        places = max(digits, 0)
        currency = self.currency if unit == "money" else None
        pattern = copy.copy(self._patterns[unit])
        pattern.frac_prec = (places, places)
        text = pattern.apply(Decimal(repr(rounded)), self.locale, currency, currency_digits=False)
        return Shown(text, value, unit, places)

    def money(self, value: float | None, digits: int | None = None) -> Shown:
        digits = self.digits if digits is None else digits
        return self._show(value, "money", max(digits, self.cents) if digits > 0 else digits)

    def compact(self, value: float, digits: int) -> Shown:
        """As $20.5B."""
        text = numbers.format_compact_currency(
            round(value, digits) + 0.0, self.currency, locale=self.locale, fraction_digits=6
        )
        return Shown(text, value, "money")

    def signed(self, value: float | None, digits: int | None = None) -> Shown:
        shown = self.money(value, digits)
        plus = value is not None and round(value, self.digits if digits is None else digits) > 0
        return Shown("+" * plus + shown, value, "money", shown.digits)

    def price(self, value: float | None) -> Shown:
        """An amount for one case, with the decimals that it has."""
        return self.money(value, _needed(value or 0, max(decimals_for(value or 0, 6), 2)))

    def number(self, value: float | None, digits: int = 3) -> Shown:
        return self._show(value, "number", digits)

    def brief(self, value: float | None, significant: int = 3) -> Shown:
        return self.number(value, _needed(value or 0, max(decimals_for(value or 0, significant), 0)))

    def count(self, value: float | None) -> Shown:
        return self.number(value, _needed(value or 0, 1) if abs(value or 0) < 100 else 0)

    def cutoff(self, value: float | None) -> Shown:
        """Every digit, so that it selects the same rows."""
        if value is None:
            return Shown("none")
        text = f"{Decimal(repr(value)).normalize():f}" if 1e-9 < abs(value) < 1e16 or not value else repr(value)
        return Shown(text.replace(".", numbers.get_decimal_symbol(self.locale)), value, "number", -1)

    def percent(self, value: float | None, digits: int | None = None) -> Shown:
        """By default as short as can be without passing for 0% or 100%."""
        if digits is None and value is not None:
            gap = 100 * min(abs(value), abs(1 - value))
            digits = (
                0 if gap >= 9.5 or gap < 1e-9 else _needed(100 * value, min(decimals_for(gap, 2 if gap >= 1 else 1), 6))
            )
        return self._show(value, "percent", digits or 0)

    def tick(self, value: float, step: float, unit: Unit) -> str:
        if unit == "percent":
            return self.percent(value, _needed(100 * step, 8))
        if step < 1000:
            return (self.money if unit == "money" else self.number)(value, _needed(step, 12))
        if unit == "money":
            return self.compact(value, 0)
        return Shown(numbers.format_compact_decimal(value, locale=self.locale, fraction_digits=3))

    def date(self, moment: str) -> str:
        return dates.format_date(datetime.fromisoformat(moment), "medium", self.locale)

    def rounded_parts(self, parts: Sequence[float]) -> list[float]:
        """The parts, rounded so that they add up to their rounded total: the largest remainders go up."""
        scaled = [part * 10**self.digits for part in parts]
        whole = [math.floor(part + 1e-7) for part in scaled]
        short = round(round(sum(parts), self.digits) * 10**self.digits) - sum(whole)
        for place in sorted(range(len(parts)), key=lambda place: whole[place] - scaled[place])[: max(short, 0)]:
            whole[place] += 1
        return [part / 10**self.digits for part in whole]

    def adding_up(self, parts: Sequence[float]) -> list[Shown]:
        shown = map(self.money, self.rounded_parts(parts))
        return [Shown(text, part, "money", text.digits) for text, part in zip(shown, parts, strict=True)]


def _needed(value: float, most: int) -> int:
    """The fewest decimals that show the value as well as `most` do."""
    return next(digits for digits in range(most + 1) if round(value, digits) == round(value, most))


def round_ticks(low: float, high: float, count: int) -> list[float]:
    """Round values that enclose a span."""
    if not high - low > 1e-9 * max(abs(low), abs(high), 1e-200):
        low, high = low - (abs(low) or 0) / 10, high + (abs(high) or 10) / 10
    rough = (high - low) / count
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(multiple * power for multiple in (1, 2, 2.5, 5, 10) if multiple * power >= rough * (1 - 1e-9))
    return [place * step for place in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
