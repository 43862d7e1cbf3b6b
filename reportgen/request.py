"""What a run was asked for, checked before any heavy library loads."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, suggestion
from reportgen.presenting.figures import locale_of
from reportgen.reading.side_files import local, read_logo, read_settings
from reportgen.settings.parse import merged, parse
from reportgen.settings.schema import Data, Settings

FORMATS = ("html", "pdf", "json", "md", "xlsx")
DEFAULT_FORMATS = FORMATS[:4]


@dataclass(frozen=True)
class Request:
    settings: Settings
    settings_path: str | None
    table: Any  # one that is in memory
    previous: str | None
    logo: str | None

    @property
    def inputs(self) -> list[Path]:
        """Every file that the run reads."""
        data, style = self.settings.data, self.settings.report
        named = [*data.paths, *data.model_paths, self.settings_path, self.previous, style.logo]
        templates = Path(style.templates).iterdir() if style.templates else ()
        return [*(Path(path).absolute() for path in named if path), *(path.absolute() for path in templates)]


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def request_of(source: Any, overrides: Mapping[str, Any], previous: Any = None, gated: bool = True) -> Request:
    """`source` is a settings file, one or more tables' paths, both, or a table in memory."""
    listed = source if isinstance(source, list | tuple) else [] if source is None else [source]
    paths = [str(each) for each in listed] if all(map(is_path, listed)) else None
    files = [path for path in paths or () if path.lower().endswith(".toml")]
    if len(files) > 1:
        raise InputError(f"{files[0]} and {files[1]} are both settings files. Give one.")
    tables = read_settings(files[0]) if files else {}
    if scores := [path for path in paths or () if path not in files]:
        tables = merged(tables, {"data": {"path": scores[0] if len(scores) == 1 else scores}})
    settings = parse(merged(tables, overrides), files[0] if files else None)
    style = settings.report
    if paths is None and settings.data.path:
        raise InputError("both a table and a path are given. Keep one.")
    locale_of(style)
    if style.templates and not (local(style.templates) / "report.html").is_file():
        raise InputError(f'report.templates: {style.templates} holds no report.html. Add one that extends "base.html".')
    if settings.checks.max_drop is not None and previous is None and gated:
        raise InputError("checks.max_drop compares with an earlier run. Give its report.json with --previous.")
    logo = read_logo(style.logo) if style.logo else None
    return Request(
        settings, files[0] if files else None, source if paths is None else None, previous and str(previous), logo
    )


def tables_of(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Python's keywords as tables: the keys of [data] stand alone."""
    given = {key: value for key, value in keywords.items() if value is not None}
    for key in given.keys() - Data.model_fields.keys() - Settings.model_fields.keys():
        raise InputError(f'unknown setting "{key}". {suggestion(key, [*Data.model_fields, *Settings.model_fields])}')
    data = {key: given.pop(key) for key in Data.model_fields if key in given}
    return merged(given, {"data": data})


def formats_of(formats: str | Iterable[str]) -> list[str]:
    names = [name.strip().lower() for name in (formats.split(",") if isinstance(formats, str) else formats)]
    for name in names or [""]:
        if name not in FORMATS:
            raise InputError(f'"{name}" is not a format. {suggestion(name, FORMATS)}')
    return list(dict.fromkeys(names))
