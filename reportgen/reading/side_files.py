"""The small files around the scores: settings, an earlier report, a logo."""

import base64
import json
import mimetypes
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.errors import InputError
from reportgen.reading.text import encoding_of

if TYPE_CHECKING:
    from reportgen.result import Result

MEGABYTE = 1 << 20
LOGO_TYPES = ("image/png", "image/jpeg", "image/svg+xml")


def local(path: str) -> Path:
    """The path of something that exists on this machine."""
    if re.search(r"(?i)(^|[/\\])[a-z][a-z0-9+.-]+://", path):
        raise InputError(f"{path} is a URL, and reportgen fetches nothing. Download the file, and give its path.")
    try:
        Path(path).stat()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}. Check the path.") from None
    return Path(path)


def _content(path: str, most: int) -> bytes:
    try:
        with local(path).open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a file that can be read.") from None
    if len(content) > most:
        raise InputError(f"{path} is over {most // MEGABYTE} MB, the limit for such a file. Is it the right one?")
    return content


def read_settings(path: str) -> dict[str, Any]:
    """The file's tables, with its paths made relative to the working folder."""
    content = _content(path, MEGABYTE)
    try:
        tables = tomllib.loads(content.decode(encoding_of(content) or "utf-8").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, write numbers as 1234.5, "
            "and use / in paths."
        ) from None

    def beside(value: Any) -> Any:
        if isinstance(value, list):
            return [beside(each) for each in value]
        if isinstance(value, dict):
            return {key: beside(each) for key, each in value.items()}
        named = isinstance(value, str) and value not in ("", "-") and "://" not in value
        return str(Path(path).parent / value) if named else value

    data = tables.get("data")
    models = data.get("models") if isinstance(data, dict) else None
    places = [(data, "path"), (tables.get("report"), "logo"), (tables.get("report"), "templates")]
    for table, key in places + [(model, "path") for model in (models.values() if isinstance(models, dict) else ())]:
        if isinstance(table, dict) and key in table:
            table[key] = beside(table[key])
    return tables


def read_report(path: str) -> "Result":
    from reportgen.result import FORMAT, Result

    content = _content(path, 200 * MEGABYTE)
    try:
        stored = json.loads(content)
        if isinstance(stored, dict) and isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
            raise InputError(f"{path} has format {stored['format']}, from a later reportgen. Upgrade to read it.")
        return Result.model_validate(stored)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a whole report.json. Give the one that an earlier run wrote.") from None


def read_logo(path: str) -> str:
    """As a data: address."""
    from xml.etree import ElementTree

    from PIL import Image

    content, kind = _content(path, 2 * MEGABYTE), mimetypes.guess_type(path)[0]
    try:
        if kind == "image/svg+xml":
            kind = kind if ElementTree.fromstring(content).tag.endswith("svg") else None
        else:
            with Image.open(path) as image:
                image.verify()
                kind = Image.MIME.get(image.format or "")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        kind = None
    if kind not in LOGO_TYPES:
        raise InputError(f"report.logo: {path} is not a PNG, JPEG or SVG picture. Give one of those.")
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
