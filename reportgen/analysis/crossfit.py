"""How much the best of many rules flatters itself, by repeated ten-fold cross-fitting of the whole choice.

Rows are dealt once into a few hundred blocks. Folds are drawn from the blocks, so a repeat costs no pass over rows.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from reportgen.analysis.plays import Play
from reportgen.analysis.prices import Prices
from reportgen.analysis.sample import Sample, grouped, product
from reportgen.dataset import Array

BLOCKS, FOLDS, REPEATS = 600, 10, 60
PIECES = 20_000
SEED = 20_270_104
REACH = 2.0  # a fold moves a difference by a third of its standard error, so this is six of those
SPACING = 1.3


@dataclass(frozen=True)
class Candidates:
    """The rules of one model that might win."""

    profit: Array
    noise: Array  # [rule, block]: each block's departure from its due share of the profit


class Blocks:
    def __init__(self, sample: Sample, prices: Prices) -> None:
        self.sample, self.prices = sample, prices
        self._rows, lump = _pieces(sample.rows.count)
        self._stratum = sample.stratum[self._rows]
        size, rng = len(self._stratum), np.random.default_rng(SEED)
        self.count = min(size, BLOCKS)
        self._block = np.arange(size) if size <= BLOCKS else rng.integers(BLOCKS, size=size, dtype=np.uint16)
        weighted = [product(sample.rows.weight, feature) for feature in sample.features]
        self._summands = [product(lump, None if each is None else each[self._rows]) for each in weighted]

    def tally(self, state: Array | None, states: int) -> Array:
        """[stratum, feature, state, block]"""
        pieces = None if state is None else state[self._rows]

        def group(part: slice) -> Array:
            return self._block[part] if pieces is None else pieces[part] * np.intp(self.count) + self._block[part]

        sums = grouped(self._stratum, self.sample.strata, group, states * self.count, self._summands)
        return np.asarray(sums * self.sample.scale[:, None, None]).reshape(*sums.shape[:2], states, self.count)

    @cached_property
    def total(self) -> Array:
        return self.tally(None, 1)[:, :, 0]

    @cached_property
    def reach(self) -> float:
        """No rule further than this behind the best can win a fold."""
        slopes = self.prices.slopes(np.repeat(self.sample.total[..., None], self.prices.payoff.shape[2], axis=2))
        apart = slopes - slopes[..., :1]
        spread = np.einsum("cfd,cfh,chd->d", apart, self.sample.moments(None, 1)[..., 0], apart)
        return REACH * float(np.sqrt(max(spread.sum(), 0)))

    def noise(self, ledgers: Array, by_block: Array) -> Array:
        """[rule, block], from ledgers [..., rule] and the same for each block [..., rule, block]."""
        slopes = self.prices.slopes(ledgers)
        centres = self.sample.centres(np.einsum("cfdk,cfdk->ck", slopes, ledgers))
        noise = np.einsum("cfdk,cfdkb->kb", slopes, by_block) - np.einsum("ck,cb->kb", centres, self.total[:, 0])
        return np.asarray(noise - noise.mean(1, keepdims=True))

    def noise_of(self, play: Play) -> Array:
        tally = self.total[:, :, None] if play.state is None else self.tally(play.state, play.states)
        return self.noise(play.ledger[..., None], (play.mix.T @ tally)[:, :, :, None])


def _pieces(count: Array | None) -> tuple[Array | slice, Array | None]:
    """Which row each piece comes from, and its size.

    A row of c cases is dealt as p pieces of √(c/p), which vary between folds exactly as c separate rows would.
    """
    if count is None:
        return slice(None), None
    pieces = np.minimum(np.ceil(count), np.ceil(count * (PIECES / count.sum()))).astype(np.intp)
    rows = np.repeat(np.arange(len(count)), pieces)
    return rows, np.sqrt(count / pieces)[rows]


def shortlist(profit: Array, best: int, reach: float) -> Array:
    """Of rules in rank order, those that might win: all near the best, and the best of ever longer stretches."""
    near = np.flatnonzero(profit >= profit[best] - reach)
    offsets = np.unique(np.ceil(SPACING ** np.arange(np.log(len(near)) / np.log(SPACING) + 2)).astype(np.intp))
    edges = np.unique(np.clip(near.searchsorted(best) + np.r_[1 - offsets, offsets], 0, len(near)))
    picked = [stretch[np.argmax(profit[stretch])] for stretch in np.split(near, edges) if len(stretch)]
    return np.unique([near[0], *picked, near[-1]])


@lru_cache(maxsize=4)
def _folds(blocks: int) -> tuple[Array, Array]:
    """Each block's fold [repeat, block], and which blocks each fold holds [repeat, fold, block]."""
    folds = min(FOLDS, blocks)
    fold = np.random.default_rng(SEED).permuted(np.tile(np.arange(blocks) % folds, (REPEATS, 1)), axis=1)
    return fold, (fold[:, None] == np.arange(folds)[:, None]).astype(float)


@dataclass(frozen=True)
class CrossFit:
    optimism: float
    chosen: Array  # [block]: the noise of the rule chosen on all rows
    held_out: Array  # [repeat, block]: the noise of the rule chosen without that block

    def extra_variance(self, other: Array) -> float:
        """By how much the cross-fitted rules vary more than the chosen one, against another rule's noise."""
        return max(0.0, float(((self.held_out - other) ** 2).sum(1).mean() - ((self.chosen - other) ** 2).sum()))


def cross_fit(models: list[Candidates], reach: float) -> CrossFit:
    profit = np.concatenate([model.profit for model in models])
    near = profit >= profit.max() - reach
    profit, noise = profit[near], np.concatenate([model.noise for model in models])[near]
    best, blocks = int(np.argmax(profit)), noise.shape[1]
    fold, members = _folds(blocks)
    share = members.mean(2)
    departure = (members.reshape(-1, blocks) @ (noise - noise[best]).T).reshape(*share.shape, -1)
    winner = np.argmax(profit - departure / (1 - share[..., None]), axis=2)
    earned = (profit[winner] - profit[best]) * share + np.take_along_axis(departure, winner[..., None], 2)[..., 0]
    held_out = noise[np.take_along_axis(winner, fold, 1), np.arange(blocks)]
    return CrossFit(max(0.0, -float(earned.sum(1).mean())), noise[best], held_out)
