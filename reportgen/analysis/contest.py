"""Models against each other and against the naive rules: who wins, by how much, and how sure that is."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from reportgen.analysis.arrays import first_best, in_parallel
from reportgen.analysis.crossfit import Candidates, CrossFit, cross_fit
from reportgen.analysis.kinds import KINDS
from reportgen.analysis.plays import Play, naive_plays
from reportgen.analysis.problem import Problem
from reportgen.analysis.ranges import Noise
from reportgen.result import Outcome, Range, Scenario, Verdict

OVERSHOOT = 0.1  # of the optimism, added to the high end; set by simulation
MAX_GROWTH = 1000  # past this many times the rows, no test will settle it


class Contest:
    def __init__(self, problem: Problem, describe: bool) -> None:
        self.problem, self.kind = problem, KINDS[problem.settings.kind](problem)
        prices, names = problem.prices, list(problem.models)
        rows = sum(sample.rows.size for sample in problem.samples.values())
        entries = in_parallel(partial(self.kind.enter, describe=describe), names, rows)
        self.entries = dict(zip(names, entries, strict=True))
        merits = [float(prices.profit(entry.choice)) - problem.model_cost(name) for name, entry in self.entries.items()]
        self.best = names[first_best(np.array(merits), problem.stake)]

        self.naive = dict(
            zip(problem.naive_names, naive_plays(problem.reported.total, prices, problem.cap), strict=True)
        )
        self.naive_choices = naive_plays(problem.chosen.total, prices, problem.cap)
        self.naive_profits = {name: float(prices.profit(play.ledger)) for name, play in self.naive.items()}
        self.best_naive = list(self.naive)[first_best(np.array(list(self.naive_profits.values())), problem.stake)]

    def profit(self, name: str) -> float:
        return float(self.problem.prices.profit(self.entries[name].play.ledger)) - self.problem.model_cost(name)

    def is_naive(self, name: str) -> bool:
        """Whether the model's chosen rule makes no use of its scores."""
        entry, slack = self.entries[name], 1e-9 * self.problem.chosen.cases
        return any(np.abs(entry.choice - play.ledger)[:, 0].max() <= slack for play in self.naive_choices)

    def _cross_fit(self, names: list[str]) -> CrossFit | None:
        blocks, found = self.problem.blocks, []
        for name in names:
            if candidates := self.entries[name].candidates:
                found.append(Candidates(candidates.profit - self.problem.model_cost(name), candidates.noise))
        return cross_fit(found, blocks.reach) if blocks else None

    @cached_property
    def _whole_choice(self) -> CrossFit | None:
        return self._cross_fit(list(self.entries))

    def optimism(self, name: str) -> float:
        """The whole choice's, for every model that had a part in it.

        A naive rule's profit was not picked for its luck, nor was a held model's, unless a held model won the pick.
        """
        champion, best = self.problem.settings.policy.champion, self.entries[self.best]
        unpicked = self.entries[name].held and (name == champion or not best.held or self.best == champion)
        if self._whole_choice is None or unpicked or self.is_naive(name):
            return 0.0
        return self._whole_choice.optimism

    def expected_profit(self, name: str) -> float:
        return self.profit(name) - self.optimism(name)

    def noise(self, name: str, other: Play) -> Noise:
        """Of a model's gain over another rule. The winner's includes that another rule might have won."""
        noise, blocks = self.problem.comparer.noise(self.entries[name].play, other), self.problem.blocks
        if name != self.best or blocks is None or self._whole_choice is None:
            return noise
        extra = self._whole_choice.extra_variance(blocks.noise_of(other)[0])
        return replace(noise, variance=noise.variance + extra, doubt=OVERSHOOT * self.optimism(name))

    @cached_property
    def _noise_against_naive(self) -> dict[str, Noise]:
        against = partial(self.noise, other=self.naive[self.best_naive])
        names = [name for name, entry in self.entries.items() if entry.profile.fit or name == self.best]
        return dict(zip(names, in_parallel(against, names, self.problem.reported.rows.size), strict=True))

    def versus_naive(self, name: str) -> Range:
        gain = self.expected_profit(name) - self.naive_profits[self.best_naive]
        return self._noise_against_naive[name].around(gain, self.problem.z)

    def versus_best(self, name: str) -> Range:
        noise = self.noise(name, self.entries[self.best].play)
        return noise.around(self.profit(name) - self.profit(self.best), self.problem.z)

    def _versus_champion(self, champion: str) -> tuple[Range, float]:
        """The range, and the growth in rows that would settle it."""
        if champion == self.best:
            return Range(gain=0, low=0, high=0), np.inf
        noise, z = self.noise(self.best, self.entries[champion].play), self.problem.z
        # Rules that nearly coincide share their luck, so the high end never falls under the counted gain.
        shared = self.optimism(self.best) - self.optimism(champion) - z * np.sqrt(noise.variance)
        noise = replace(noise, doubt=max(noise.doubt, shared))
        found = noise.around(self.expected_profit(self.best) - self.expected_profit(champion), z)
        own = self._cross_fit([champion])
        # A tuned champion loses the whole choice's optimism, but owes only its own: the low end allows for that.
        unowed = max(0.0, self.optimism(champion) - own.optimism) if own else 0.0
        return found.model_copy(update={"low": found.low - unowed}), noise.growth_to_settle(found.gain, z)

    @cached_property
    def verdict(self) -> Verdict:
        found, champion = self.versus_naive(self.best), self.problem.settings.policy.champion
        outcome: Outcome = "inconclusive"
        if self.is_naive(self.best) or found.high <= 0:
            outcome = "naive"
        elif found.low > 0:
            outcome = "model"
        growth, against = np.inf, None
        if champion:
            against, growth = self._versus_champion(champion)
            growth = growth if against.low <= 0 < against.high and outcome != "naive" else np.inf
        if outcome == "inconclusive" and (against is None or against.low > 0 or champion == self.best):
            growth = self._noise_against_naive[self.best].growth_to_settle(found.gain, self.problem.z)
        rows = self.problem.reported.evidence.sum()
        return Verdict(
            **dict(found),
            outcome=outcome,
            model=self.best,
            naive=self.best_naive,
            versus_champion=against,
            keep_champion=against is not None and against.low <= 0 and not self._drop_champion(outcome),
            rows_to_settle=np.ceil(max(growth - 1, 0.1) * rows) if growth < MAX_GROWTH else None,
        )

    def _drop_champion(self, outcome: Outcome) -> bool:
        """Whether a naive rule is at least as good as the champion, where no model beats that rule."""
        champion = self.problem.settings.policy.champion or ""
        if outcome != "naive":
            return False
        gain = self.expected_profit(champion) - self.naive_profits[self.best_naive]
        noise = self.noise(champion, self.naive[self.best_naive])
        return self.is_naive(champion) or noise.around(gain, self.problem.z).high <= 0

    def summary(self) -> Scenario:
        return Scenario(
            **dict(self.verdict),
            cutoff=self.entries[self.best].cutoff,
            acted=float(self.problem.acted(self.entries[self.best].play.ledger)),
            profit=self.profit(self.best),
            expected_profit=self.expected_profit(self.best),
        )
