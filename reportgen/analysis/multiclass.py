"""One class's chance, ranked against every other class."""

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.ranking import rank
from reportgen.analysis.sample import Sample
from reportgen.dataset import Array

GAIN_SHARES = np.arange(21) / 20


def class_ranking(sample: Sample, chances: Array, place: int) -> tuple[Array, Array]:
    """The AUC of this class against each class, and the share of it found in each top twentieth."""
    order, keys = rank(chances)
    classes, totals = sample.stratum.take(order), sample.total[:, 0]
    weights = sample.weights(order)
    own = np.zeros(len(order) + 1)
    np.cumsum((classes == place) * weights, out=own[1:])
    edges = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
    found = own[edges]
    above = np.repeat((found[1:] + found[:-1]) / 2, np.diff(edges))  # ties count half
    above *= weights
    areas = ratio(np.bincount(classes, above, sample.strata), totals * totals[place])
    cases = edges * weights if isinstance(weights, float) else np.r_[0, weights.cumsum()][edges]
    return areas, ratio(np.interp(GAIN_SHARES * cases[-1], cases, found), totals[place])
