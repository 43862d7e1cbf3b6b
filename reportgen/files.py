"""Writing files so that none is ever half there, and no input is overwritten."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from reportgen.errors import InputError, ReportgenError

_PART = ".reportgen-part"
LOCK = ".reportgen.lock"
PATIENCE = 120  # seconds


def refuse_overwriting(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    existing = [path for path in inputs if path.exists()]
    for target in targets:
        if target.exists() and any(target.samefile(path) for path in existing):
            raise InputError(f"{target} is an input of this run, and would be overwritten. Choose another --out.")
        if target.is_dir() or any(parent.exists() and not parent.is_dir() for parent in target.parents):
            raise InputError(f"{target} cannot be written: a file and a folder share a name. Choose another --out.")


def write_together(folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
    """All the files are complete on disk before any replaces an earlier one, and runs take turns."""
    import filelock

    parts = {folder / f".{name}.{secrets.token_hex(4)}{_PART}": folder / name for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / LOCK, timeout=PATIENCE):
            for abandoned in folder.glob(f".*{_PART}"):
                abandoned.unlink()
            try:
                for part, content in zip(parts, contents.values(), strict=True):
                    _write(part, content)
                _replace(parts)
            finally:
                for leftover in (*parts, folder / LOCK):  # filelock tries again if its file went while it waited
                    with contextlib.suppress(OSError):
                        leftover.unlink()
    except OSError as error:
        raise ReportgenError(
            f"cannot write to {folder}: {error.strerror or error}. "
            "Make room, close any program that has the files open, or choose another --out."
        ) from None
    return list(parts.values())


def _write(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _replace(parts: dict[Path, Path]) -> None:
    try:
        for part, target in parts.items():
            part.replace(target)
    except KeyboardInterrupt:  # stopping now would leave the files of two runs
        _replace({part: target for part, target in parts.items() if part.exists()})
        raise


def write_new(path: Path, content: bytes) -> None:
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists already, and init overwrites nothing. Choose another --out, or remove it.")
    try:
        _write(path, content)
    except OSError as error:
        if not isinstance(error, FileExistsError) and path.exists():
            path.unlink()
        raise ReportgenError(f"cannot write {path}: {error.strerror}. Choose another --out.") from None
