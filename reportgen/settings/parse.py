"""From plain mappings to checked settings, with errors in the user's terms."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from reportgen.errors import InputError, suggestion
from reportgen.settings import schema
from reportgen.settings.coherence import refuse_incoherent
from reportgen.settings.schema import Settings

TABLES: dict[str, type[schema.Table]] = {
    "data": schema.Data,
    "profit": schema.Profit,
    "loss": schema.Matrix,
    "policy": schema.Policy,
    "population": schema.Population,
    "report": schema.Style,
    "checks": schema.Checks,
}
_EXAMPLES = {
    "currency": 'should be a three-letter code such as "EUR"',
    "color": 'should be a colour such as "#0b5cad"',
    "separator": 'should be one character, such as ";" or "\\t"',
}


def merged(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Two sets of tables as one, key by key."""
    tables = dict(base)
    for name, table in overrides.items():
        old = tables.get(name)
        tables[name] = {**old, **table} if isinstance(old, Mapping) and isinstance(table, Mapping) else table
    return tables


def validated(tables: Mapping[str, Any]) -> Settings:
    """Each key checked alone."""
    try:
        return Settings.model_validate(tables)
    except ValidationError as error:
        raise InputError(_explain(error)) from None


def parse(tables: Mapping[str, Any], source: str | None = None) -> Settings:
    try:
        settings = validated(tables)
        refuse_incoherent(settings)
    except InputError as error:
        raise InputError(f"{source}: {error}" if source else str(error)) from None
    return settings


def _explain(error: ValidationError) -> str:
    found: dict[str, str] = {}
    for fault in error.errors(include_url=False):
        # pydantic puts the branch of a union among the keys.
        keys = [
            str(key)
            for key in fault["loc"]
            if not any(mark in str(key) for mark in ("<", "[", "constrained-", "LongForm"))
        ]
        place = ".".join(keys)
        if fault["type"] == "extra_forbidden":
            found[place] = f'unknown setting "{place}". {_nearest(keys)}'
        elif fault["type"] == "missing":
            found.setdefault(place, f"{place} is missing. Add it.")
        elif place not in found or isinstance(fault["input"], int | float):
            reason = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
            if fault["type"] == "float_parsing":
                reason = "should be a plain number, such as 50000 or 0.3"
            reason = _EXAMPLES.get(keys[-1], reason[0].lower() + reason[1:])
            found[place] = f"{place} is {str(fault['input'])[:60]!r}: {reason}. Correct it."
    return "\n".join(list(found.values())[:5])


def _nearest(keys: list[str]) -> str:
    *path, key = keys
    homes = [name for name, table in TABLES.items() if key in table.model_fields]
    if homes and len(path) < 2:
        return f"It belongs in [{homes[0]}]."
    if not path:
        return suggestion(key, Settings.model_fields)
    if path[0] == "data" and len(path) > 1:
        return suggestion(key, (schema.LongForm if path[1] == "long" else schema.ModelSpec).model_fields)
    if path[0] == "scenarios" and len(path) == 2:
        return suggestion(key, schema.Profit.model_fields)
    return suggestion(key, (TABLES[path[0]] if len(path) == 1 else schema.PerRow).model_fields)
