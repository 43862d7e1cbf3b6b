"""The one sort of a model's scores."""

import numpy as np

from reportgen.analysis.arrays import chunks
from reportgen.dataset import Array

PACKED_FROM = 100_000
_MAGNITUDE = np.int64(0x7FFF_FFFF_FFFF_FFFF)


def rank(scores: Array) -> tuple[Array, Array]:
    """The rows from the highest score down, and their negated scores, which therefore ascend."""
    rows: Array = (
        np.argsort(-scores).astype(np.int64, copy=False) if len(scores) < PACKED_FROM else _nearly_ranked(scores)
    )
    order = np.empty(len(scores), np.int32 if len(scores) < 2**31 else np.int64)
    keys = rows.view(float)  # fresh memory costs more than the arithmetic, so the keys overwrite the rows
    for part in chunks(len(scores)):
        order[part] = rows[part]
        np.negative(scores.take(rows[part]), out=keys[part])
    if (keys[1:] < keys[:-1]).any():  # only among scores that share all their leading bits
        astray = keys < np.maximum.accumulate(keys)
        astray |= keys > np.minimum.accumulate(keys[::-1])[::-1]
        places = np.flatnonzero(astray)
        mended = places[np.argsort(keys[places])]
        order[places], keys[places] = order[mended], keys[mended]
    return order, keys


def _nearly_ranked(scores: Array) -> Array:
    """Sort integers made of a score's leading bits and its row: several times as fast as an argsort."""
    row_bits = (len(scores) - 1).bit_length()
    packed = np.empty(len(scores), np.int64)
    for part in chunks(len(scores)):
        bits = (0.0 - scores[part]).view(np.int64)
        bits ^= (bits >> 63) & _MAGNITUDE  # negative floats order backwards as integers
        bits &= -1 << row_bits
        np.bitwise_or(bits, np.arange(part.start, part.stop), out=packed[part])
    packed.sort()
    packed &= (1 << row_bits) - 1
    return packed
