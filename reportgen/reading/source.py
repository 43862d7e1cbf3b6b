"""A named input as a plain file on disk: standard input is stored, and a compressed file unpacked."""

import bz2
import gzip
import hashlib
import lzma
import sys
import tempfile
import zipfile
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from reportgen.errors import InputError, quoted
from reportgen.reading import limits
from reportgen.reading.side_files import local

BLOCK = 1 << 20
_PACKED: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda path: pa.input_stream(path, compression="zstd"),
} | {b"BZh%d1AY" % level: bz2.open for level in range(1, 10)}


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    start: bytes
    sha256: Future[str]


def open_source(path: str, cleanup: ExitStack) -> Source:
    name = "standard input" if path == "-" else path
    try:
        if path == "-":
            stored = _store(name, sys.stdin.buffer, limits.memory_at_hand(), cleanup)
        elif (stored := local(path)).is_fifo():
            stored = _store(name, cleanup.enter_context(stored.open("rb")), limits.memory_at_hand(), cleanup)
        elif not stored.is_file():
            raise InputError(f"{name} is not a file. Give the table of scores.")
        digest = cleanup.enter_context(ThreadPoolExecutor(1)).submit(_sha256, stored)
        plain = _unpacked(name, stored, cleanup)
        return Source(name, plain, _start(plain), digest)
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, OSError) as error:
        if isinstance(error, OSError) and error.errno and not isinstance(error, PermissionError):
            raise
        raise InputError(f"{name} cannot be read: {error}. Copy or export it again.") from None


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _unpacked(name: str, path: Path, cleanup: ExitStack) -> Path:
    start = _start(path)
    for magic, unpack in _PACKED.items():
        if start.startswith(magic):
            with unpack(path) as stream:
                return _store(name, stream, limits.most_unpacked(path.stat().st_size), cleanup)
    if not start.startswith(b"PK\x03\x04"):
        return path
    most = limits.most_unpacked(path.stat().st_size)
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > most:
            raise limits.too_large_unpacked(name, most)
        members = [each for each in archive.namelist() if not each.endswith("/") and not each.startswith("__MACOSX")]
        if {"[Content_Types].xml", "mimetype"} & set(members):  # a workbook
            return path
        if len(members) != 1:
            raise InputError(f"{name} holds {quoted(members) or 'nothing'}. Unpack it, and name the table of scores.")
        with archive.open(members[0]) as stream:
            return _store(name, stream, most, cleanup)


def _store(name: str, stream: IO[bytes], most: int, cleanup: ExitStack) -> Path:
    path = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="reportgen-")), "table")
    with path.open("wb") as file:
        while block := stream.read(BLOCK):
            if not file.tell() and len(block) == BLOCK and len(set(block)) < 3:
                raise InputError(f"{name} repeats the same bytes without end: it is no table. Check the export.")
            file.write(block)
            if file.tell() > most:
                raise limits.too_large_unpacked(name, most)
    return path
