"""How well a ranking separates two classes: AUC with DeLong's variance, KS and average precision."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.arrays import chunks, first_best, ratio
from reportgen.analysis.curve import Curve
from reportgen.analysis.sample import Sample, product
from reportgen.dataset import Array


@dataclass(frozen=True)
class Separation:
    auc: float
    ks: float
    average_precision: float
    placements: Array  # in row order, scaled so that their squares add up to the AUC's variance


def separation(curve: Curve) -> Separation:
    """For a sample that holds both classes.

    DeLong, DeLong and Clarke-Pearson (1988): a row's placement is the share of the other class that it outranks.
    It is level on each run of equal scores that holds an event, and on each stretch between two such runs.
    """
    (start, end), (others, events) = curve.event_steps, curve.sample.total[:, 0]
    levels, edges = np.zeros((2, 2 * len(start) + 1), np.float32), np.empty(2 * len(start) + 2, curve.order.dtype)
    edges[0], edges[1:-1:2], edges[2:-1:2], edges[-1] = 0, start, end, curve.size
    auc = ks = precision = 0.0
    for part in chunks(len(start)):
        before, after = curve.tally(start[part])[:, 0], curve.tally(end[part])[:, 0]
        share, outranked = (after[1] - before[1]) / events, 1 - (before[0] + after[0]) / (2 * others)
        auc, ks = auc + float((share * outranked).sum()), max(ks, float(_youden(curve, after).max()))
        precision += float((share * after[1] / after.sum(0)).sum())
        levels[0, 1::2][part], levels[0, 2::2][part] = (before[1] + after[1]) / (2 * events), after[1] / events
        levels[1, 1::2][part] = outranked
    evidence = curve.sample.evidence
    levels -= auc
    levels *= ratio(curve.sample.scale * np.sqrt(ratio(evidence, evidence - 1, 0).clip(0)), [others, events])[:, None]
    return Separation(min(max(auc, 0), 1), ks, precision, _by_row(curve, levels, edges))


def _youden(curve: Curve, acted: Array) -> Array:
    """Sensitivity + specificity − 1, from the cases of each class acted on."""
    others, events = curve.sample.total[:, 0]
    return np.asarray(acted[1] / events - acted[0] / others)


def ks_position(curve: Curve) -> int:
    end = curve.event_steps[1]
    return int(end[first_best(curve.along(end, lambda tally: _youden(curve, tally[:, 0])), 0.1)])


def _by_row(curve: Curve, levels: Array, edges: Array) -> Array:
    """From a level [class, stretch] for each stretch of the ranking between edges."""
    placements = np.empty(curve.size, np.float32)
    for part in chunks(curve.size):
        top, bottom = np.array([part.start, part.stop], edges.dtype)  # another type would convert all the edges
        first, last = edges.searchsorted(top, "right") - 1, edges.searchsorted(bottom)
        stretch = np.repeat(np.arange(first, last), np.diff(edges[first : last + 1].clip(part.start, part.stop)))
        stretch += curve.second[part] * levels.shape[1]
        placements[curve.order[part].astype(np.intp)] = levels.take(stretch)
    spread = _spread(curve.sample)
    return placements if spread is None else np.multiply(placements, spread, out=placements, casting="same_kind")


def _spread(sample: Sample) -> Array | None:
    return product(None if sample.rows.count is None else np.sqrt(sample.rows.count), sample.rows.weight)


def standard_error(placements: Array, minus: Array | None = None) -> float:
    """Of one AUC, or of its difference from another on the same rows."""
    parts = (placements[part] - (0 if minus is None else minus[part]) for part in chunks(len(placements)))
    return float(np.sqrt(sum(np.square(part, dtype=float).sum() for part in parts)))
