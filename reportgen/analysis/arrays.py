"""Arithmetic that the whole analysis shares."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.dataset import Array

T = TypeVar("T")
U = TypeVar("U")

CHUNK = 1 << 16
THREADS_FROM = 50_000
MAX_THREADS = 4  # each holds a sorted copy of a model's scores


def chunks(size: int, step: int = CHUNK) -> Iterator[slice]:
    """Slices short enough for their temporaries to stay in the processor's cache."""
    return (slice(start, min(start + step, size)) for start in range(0, size, step))


def ratio(top: ArrayLike, bottom: ArrayLike, otherwise: float = np.nan) -> Array:
    shape = np.broadcast_shapes(np.shape(top), np.shape(bottom))
    return np.asarray(np.divide(top, bottom, out=np.full(shape, otherwise, float), where=np.not_equal(bottom, 0)))


def first_best(values: Array, size: float) -> int:
    """The first of the largest values. Sums of this size that differ only by rounding are equal."""
    return int(np.argmax(values >= values.max() - 1e-11 * size))


def in_parallel(work: Callable[[T], U], items: Iterable[T], rows: int) -> list[U]:
    if rows < THREADS_FROM:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
