"""What is too large, so that it is refused at once and not when memory runs out."""

import contextlib
from pathlib import Path

import psutil

from reportgen.errors import InputError

MAX_LINE = 1 << 20
MAX_COLUMNS = 20_000
MAX_LABELS = 1_000
MAX_UNPACKED_RATIO = 200
ALWAYS_UNPACKED = 128 << 20
BYTES_PER_ROW, BYTES_PER_CELL = 80, 16


def memory_at_hand() -> int:
    """Bytes, within any limit on this process or its container."""
    room = [psutil.virtual_memory().available]
    with contextlib.suppress(OSError, ValueError):
        room.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        if limit != psutil.RLIM_INFINITY:
            room.append(limit - process.memory_info().vms)
    return int(min(room))


def refuse_too_many(name: str, rows: float, columns: int) -> None:
    needed = rows * (BYTES_PER_ROW + BYTES_PER_CELL * columns)
    if needed > 50e6 and needed > (room := memory_at_hand()):
        raise InputError(
            f"{name}: about {rows:,.0f} rows need {needed / 1e9:.1f} GB of memory, and {room / 1e9:.1f} GB is free. "
            "Group equal rows into a count column (docs/speed.md has the SQL), or use a larger machine."
        )


def most_unpacked(packed: int) -> int:
    return min(max(ALWAYS_UNPACKED, MAX_UNPACKED_RATIO * packed), 2 * memory_at_hand())


def too_large_unpacked(name: str, most: int) -> InputError:
    return InputError(
        f"{name} unpacks to more than {most / 1e6:,.0f} MB, the limit for its size and the memory at hand. "
        "If it really is a table of scores, give it as a plain file, or as Parquet."
    )
