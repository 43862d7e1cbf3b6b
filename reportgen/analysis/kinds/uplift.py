"""A randomised experiment: treat those whom the treatment moves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.analysis.arrays import ratio
from reportgen.analysis.curve import Curve
from reportgen.analysis.experiment import Effects, Qini, effects, overall
from reportgen.analysis.kinds.base import Advice, Entry
from reportgen.analysis.kinds.ranked import Ranked
from reportgen.analysis.prices import CONTROL, TREATED
from reportgen.analysis.problem import Problem
from reportgen.analysis.sample import outcome_of
from reportgen.analysis.tables import Tables
from reportgen.analysis.terms import ACT
from reportgen.dataset import Array, Coded, Rows
from reportgen.errors import InputError
from reportgen.result import Fit, Quadrants

QUADRANTS = ("persuadable", "sure_thing", "lost_cause", "do_not_disturb")
FEWEST = 30  # in each group, above a tuned cutoff; or a tenth of the group, if that is fewer


class Uplift(Ranked):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.two_class = bool(problem.classes)
        self.wanted = -1.0 if problem.outlook.matrix[1, ACT] < 0 else 1.0
        self.qini = Qini(self.wanted, float(self.two_class and self.wanted < 0))
        self._perfect = {name: self.qini.perfect_area(sample) for name, sample in problem.samples.items()}
        scores = problem.chosen.rows.scores
        self._paired = {name for name in scores if scores[name].control is not None}
        # A score that is never negative may be a propensity, which predicts no effect.
        self._effects = self._paired | {
            name
            for name, spec in problem.models.items()
            if spec.direction == "high"
            and (spec.low or scores[name].values.min() < 0)
            and not (self.two_class and np.abs(scores[name].values).max() > 1)
        }

    def believes(self, name: str) -> bool:
        return name in self._effects

    def _turn(self, name: str) -> float:
        """From the scores to the wanted direction."""
        return self.wanted if name in self._paired else 1.0

    def oriented(self, name: str, rows: Rows) -> Array:
        return super().oriented(name, rows) * self._turn(name)

    def belief(self, name: str, scores: Array) -> Array:
        return np.stack([np.ones(len(scores)), scores * (self._turn(name) * self.wanted)])

    def score_at(self, name: str, belief: float) -> float | None:
        return belief * self.wanted if self.problem.models[name].direction == "high" else None

    def events(self, tally: Array) -> Array:
        return self.prices.measured(tally, self.prices.effect(tally)[TREATED, 1])

    def stops(self, curve: Curve) -> Array:
        """A handful of lucky rows at the top cannot be the rule."""
        count, needed = curve.sample.rows.count, np.minimum(FEWEST, np.ceil(curve.sample.evidence / 10))
        first = 0
        for group in (CONTROL, TREATED):
            places = np.flatnonzero(curve.second == group)[:FEWEST]
            seen = np.arange(1, len(places) + 1) if count is None else count[curve.order[places]].cumsum()
            first = max(first, places[min(int(seen.searchsorted(needed[group])), len(places) - 1)])
        return curve.steps[curve.steps.searchsorted(first, "right") :]

    def extras(self) -> dict[str, Any]:
        return {"experiment": overall(self.problem.reported, self.problem.z, self.two_class, self.wanted > 0)}

    def describe(self, name: str, entry: Entry, tables: Tables, acted: dict[str, Array]) -> dict[str, Any]:
        problem, curve = self.problem, tables.tuning.reported
        sample = problem.reported
        fit = {
            partition: Fit(qini=float(ratio(self.qini.area(tables.tuning.curve(partition)), perfect)))
            for partition, perfect in self._perfect.items()
        }
        found = effects(sample, tables.by_decile, problem.z, self.two_class)
        start, end, share = curve.tie(tables.tenths[1:-1])
        floors = curve.cutoff(np.where(share > 0.5 - 1e-9, end, start))  # a tie goes to the tenth with most of it
        entry.advise = partial(self._advise, name, entry.advise, floors, found)
        quadrant = self._quadrants(name, sample.rows, self._tenth(name, sample.rows, floors), found)
        sizes = sample.tally(quadrant.__getitem__, len(QUADRANTS))[:, 0].sum(0)
        caused, nothing = found.uplift * sample.cases / 10, np.full(10, np.nan)
        total = float(self.events(sample.total))
        deciles = tables.deciles(
            uplift=found.uplift,
            uplift_low=found.low,
            uplift_high=found.high,
            treated_rate=found.means[TREATED],
            control_rate=found.means[CONTROL],
            predicted=self.predicted_by_decile(name, tables) * self._turn(name),
            lift=10 * caused / total if total * self.wanted > 0 else nothing,
            captured=self.events(curve.at(tables.tenths[1:])) / total if total * self.wanted > 0 else nothing,
        )
        return {
            "fit": fit,
            "qini": fit[problem.dataset.reported_on].qini,
            "deciles": deciles,
            "quadrants": Quadrants(**dict(zip(QUADRANTS, sizes, strict=True))),
            "wasted": self._wasted(entry),
        }

    def _wasted(self, entry: Entry) -> float:
        """What is spent on those who would have had the wanted outcome anyway."""
        sample, play = self.problem.reported, entry.play
        outcome = outcome_of(sample.rows)
        tally = sample.tally(play.crossed(lambda part: (outcome[part] != 0) == (self.wanted > 0), 2), 2 * play.states)
        controls = tally[CONTROL, 0].reshape(2, -1) @ play.mix[:, ACT]
        spend = self.prices.spent(play.ledger) - self.prices.fixed(play.ledger)
        return float(spend * ratio(controls[1], controls.sum())) if spend else 0.0

    def _tenth(self, name: str, rows: Rows, floors: Array) -> Array:
        merit, tenth = self.oriented(name, rows), np.zeros(rows.size, np.uint8)
        for floor in floors:
            tenth += merit < floor
        return tenth

    def _quadrants(self, name: str, rows: Rows, tenth: Array, found: Effects) -> Array:
        scores, total = rows.scores[name], self.problem.reported.total
        if scores.low is None or scores.high is None:
            limits = np.sort(np.stack([found.low, found.high]) * self.wanted, axis=0)
            helped, harmed = (limits[0] > 0).take(tenth), (limits[1] < 0).take(tenth)
        else:
            up, down = scores.low > 0, scores.high < 0
            helped, harmed = (up, down) if self._limits_turn(name) > 0 else (down, up)
        untreated = found.means[CONTROL].take(tenth) if scores.control is None else scores.control
        usual = total[CONTROL, 1] / total[CONTROL, 0]
        anyway = (untreated - usual) * self.wanted > 1e-12 * abs(usual)
        return np.select([helped, harmed, anyway], np.array([0, 3, 1], np.uint8), np.uint8(2))

    def _limits_turn(self, name: str) -> float:
        """From a model's limits to the wanted direction: they may be on its difference, or on the reverse."""
        scores = self.problem.chosen.rows.scores[name]
        assert scores.low is not None
        assert scores.high is not None
        middle, half = (scores.low + scores.high) / 2, (scores.high - scores.low) / 2
        for turn in (1.0, -1.0):
            if np.mean(np.abs(turn * scores.values - middle) <= half + 1e-6) >= 0.9:
                return turn * self._turn(name)
        raise InputError(
            f'data.models.{name}: low and high do not lie around the uplift that "{name}" predicts. '
            "Name the columns of its lower and upper limit, in that order."
        )

    def _advise(self, name: str, plain: Callable[[Rows], Advice], floors: Array, found: Effects, rows: Rows) -> Advice:
        advice, tenth = plain(rows), self._tenth(name, rows, floors)
        if advice.expected is None:
            measured = np.stack([np.ones(rows.size), found.uplift[tenth]])
            expected = self.problem.outlook.expected(measured, rows, slice(None))
            expected[0] = 0
            advice = replace(advice, expected=expected)
        return replace(advice, labels={"quadrant": Coded(self._quadrants(name, rows, tenth, found), QUADRANTS)})
