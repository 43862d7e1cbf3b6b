"""The commented report.toml that `reportgen init` writes."""

import json
from typing import Any

import jinja2

from reportgen.presenting.formats.html import ASSETS
from reportgen.settings.schema import Data


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def starter(data: Data, classes: tuple[str, ...], columns: list[str], doubt: str | None) -> str:
    """The amounts are left commented out, so that none can reach a report unnoticed."""
    models: Any = {
        name: spec.classes or spec.model_dump(exclude_defaults=True) for name, spec in (data.models or {}).items()
    }
    if all(spec == {"column": name} for name, spec in models.items()):
        models = list(models)
    found = data.model_dump(exclude_defaults=True) | ({"models": models} if models else {})
    engine = jinja2.Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    engine.filters["toml"] = _toml
    template = engine.from_string((ASSETS / "starter.toml").read_text("utf-8"))
    return template.render(found=found, classes=classes, columns=columns[:60], doubt=doubt and " ".join(doubt.split()))
