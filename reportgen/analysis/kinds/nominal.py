"""Any decisions by any outcomes: each row gets the decision of highest expected profit."""

from functools import partial

import numpy as np

from reportgen.analysis.arrays import chunks, ratio
from reportgen.analysis.crossfit import Candidates
from reportgen.analysis.curve import Curve
from reportgen.analysis.kinds.base import Advice, Entry, Kind
from reportgen.analysis.kinds.chances import Chances, surprise
from reportgen.analysis.multiclass import class_ranking
from reportgen.analysis.plays import Play
from reportgen.analysis.problem import Problem
from reportgen.analysis.sample import Sample
from reportgen.dataset import Array, Rows
from reportgen.errors import InputError
from reportgen.result import Band, Fit, Profile


def first_highest(values: Array, slack: float) -> Array:
    """For each row of [option, row], the first option within rounding of the highest."""
    behind, floor = np.ones(values.shape[1], bool), values.max(0) - slack
    first = np.zeros(values.shape[1], np.uint8)
    for option in values[:-1]:
        behind &= option < floor
        first += behind
    return first


class Nominal(Kind):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.chances = Chances(problem)
        self._slack = 1e-12 * float(np.abs(problem.outlook.matrix).max())
        for name in problem.models.keys() - self.chances.valid:
            raise InputError(
                f'the scores of "{name}" lie outside 0..1, but choosing among more than two decisions needs '
                "probabilities. Give probabilities, or two decisions."
            )

    def belief(self, name: str, scores: Array) -> Array:
        return self.chances.of(name, scores)

    def advise(self, name: str, rows: Rows, keep_expected: bool = True) -> Advice:
        cap = self.problem.cap
        decision, fallback, priority = np.empty(rows.size, np.uint8), np.empty(rows.size, np.uint8), np.empty(rows.size)
        for part in chunks(rows.size):
            expected = self.expected(name, rows, part)
            decision[part] = first_highest(expected, self._slack)
            if cap.policy.has_cap:
                own, expected[cap.decision] = expected[cap.decision].copy(), -np.inf
                fallback[part] = first_highest(expected, self._slack)
                priority[part] = np.round((own - expected.max(0)) / (100 * self._slack)) * (100 * self._slack)
        return Advice(decision, priority, fallback, self.expected(name, rows) if keep_expected else None)

    def _play(self, name: str, sample: Sample) -> tuple[Play, float]:
        """The play, and by how much the capped decision must lead to be given."""
        cap, advice = self.problem.cap, self.advise(name, sample.rows, keep_expected=False)
        state, mix, lead = advice.decision, np.eye(len(self.problem.terms.decisions)), 0.0
        if cap.policy.has_cap:
            wishes = state == cap.decision
            curve = Curve(sample.pooled(), np.where(wishes, advice.priority, -1))
            limits = cap.limits(self.prices, sample.cases)
            last = min(float(curve.reach(load[:2], most)[0]) for load, most in limits)
            if last < wishes.sum():
                lead, share = float(curve.cutoff(last)), float(curve.tie(last)[2])
                state = np.where(wishes & (advice.priority < lead), advice.fallback, state)
                state = np.where(wishes & (advice.priority == lead), advice.fallback + len(mix), state)
                mix = np.vstack([mix, (1 - share) * mix + share * mix[cap.decision]])
        return Play(state, mix, sample.tally(state.__getitem__, len(mix)) @ mix), lead

    def enter(self, name: str, describe: bool) -> Entry:
        problem, blocks = self.problem, self.problem.blocks
        play, lead = self._play(name, problem.reported)
        choice = play.ledger if blocks else self._play(name, problem.chosen)[0].ledger
        entry = Entry(
            choice=choice,
            play=play,
            replay=lambda _, tilt: play.ledger * tilt[..., None],
            advise=partial(self.advise, name),
            candidates=Candidates(self.prices.profit(play.ledger[..., None]), blocks.noise_of(play))
            if blocks
            else None,
            held=name == problem.settings.policy.champion,
        )
        if describe:
            fits = {partition: self._fit(name, sample) for partition, sample in problem.samples.items()}
            entry.profile = Profile(
                promised_profit=self.promise(name, play),
                fit={partition: fit for partition, (fit, _) in fits.items()},
                class_gains=dict(zip(problem.classes, fits[problem.dataset.reported_on][1], strict=True)),
                bands=self._bands(name, lead) if len(problem.classes) == 2 and not problem.outlook.known else [],
                options=self.options(choice[..., None], play.ledger[..., None]),
            )
        return entry

    def _fit(self, name: str, sample: Sample) -> tuple[Fit, list[list[float | None]]]:
        scores = sample.rows.scores[name].values

        def each_row(part: slice) -> Array:
            chances, truth = self.belief(name, scores[..., part]), sample.stratum[part]
            of_truth = chances.ravel().take(truth * np.intp(len(truth)) + np.arange(len(truth)))
            return np.stack([surprise(of_truth), first_highest(chances, 0) == truth])

        log_loss, accuracy = sample.sum(each_row) / sample.total[:, 0].sum()
        chances = self.belief(name, scores)
        rankings = [class_ranking(sample, chances[place], place) for place in range(sample.strata)]
        pairs = np.array([areas for areas, _ in rankings])[~np.eye(sample.strata, dtype=bool)]
        auc = float(ratio(np.nansum(pairs), np.isfinite(pairs).sum()))  # Hand and Till (2001)
        fit = Fit(auc=auc, log_loss=log_loss, accuracy=accuracy, misclassification=1 - accuracy)
        return fit, [gains.tolist() for _, gains in rankings]

    def _bands(self, name: str, lead: float) -> list[Band]:
        """The scores that get each decision, where there are two outcomes."""
        if not np.isfinite(lead):
            lead = 1e300
        lines = self.problem.outlook.matrix.copy()
        lines[:, self.problem.cap.decision] -= lead
        slopes = lines[1] - lines[0]
        crossings = ratio(lines[0][:, None] - lines[0], slopes - slopes[:, None], 0)
        edges = np.unique(np.r_[0, crossings.clip(0, 1).round(12).ravel(), 1])
        middles = (edges[1:] + edges[:-1]) / 2
        winners = first_highest(lines.T @ np.stack([1 - middles, middles]), self._slack)
        starts = np.flatnonzero(np.r_[True, winners[1:] != winners[:-1]])
        scores = [abs(self.chances.merit_at(name, edge)) for edge in np.r_[edges[starts], 1]]
        names = self.problem.terms.decisions
        spans = [(sorted(scores[place : place + 2]), names[winners[start]]) for place, start in enumerate(starts)]
        return [Band(decision=decision, start=start, end=end) for (start, end), decision in sorted(spans)]
