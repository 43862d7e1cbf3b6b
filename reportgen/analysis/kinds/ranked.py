"""What binary, regression and uplift problems share: rank the cases, and act down to a cutoff."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from reportgen.analysis.arrays import chunks, ratio
from reportgen.analysis.curve import Curve
from reportgen.analysis.kinds.base import Advice, Entry, Kind
from reportgen.analysis.prices import Prices, ledger_of
from reportgen.analysis.tables import Tables
from reportgen.analysis.terms import ACT, REST
from reportgen.analysis.tuning import Tuning
from reportgen.dataset import Array, Rows
from reportgen.errors import InputError
from reportgen.result import Profile


class Ranked(Kind):
    wanted = 1.0  # -1 where less of the outcome is better

    @abstractmethod
    def events(self, tally: Array) -> Array:
        """What the rows of a tally yield: events, an amount, or an increment."""

    @abstractmethod
    def score_at(self, name: str, belief: float) -> float | None:
        """The merit at which the model predicts this chance or amount."""

    @abstractmethod
    def describe(self, name: str, entry: Entry, tables: Tables, acted: dict[str, Array]) -> dict[str, Any]:
        """This kind's fields of the profile, from the ranking by score and each partition's tally acted on."""

    def stops(self, curve: Curve) -> Array:
        """The positions that may be the best."""
        return curve.steps

    def other_cutoffs(self, name: str, curve: Curve) -> dict[str, float | None]:
        return {}

    def sign(self, name: str) -> int:
        return -1 if self.problem.models[name].direction == "low" and not self.by_money(name) else 1

    def held(self, name: str) -> float | None:
        """The cutoff of a model that is not tuned, as given."""
        spec = self.problem.models[name]
        return float(spec.direction == "high") if spec.cutoff is None and self.is_rule(name) else spec.cutoff

    def is_rule(self, name: str) -> bool:
        """Whether this is the champion, and a 0/1 business rule."""
        return name == self._rule

    @cached_property
    def _rule(self) -> str | None:
        name = self.problem.settings.policy.champion
        scores = (sample.rows.scores[name].values for sample in self.problem.samples.values() if name)
        return name if all(((values == 0) | (values == 1)).all() for values in scores) else None

    def by_money(self, name: str) -> bool:
        return self.problem.outlook.known and self.held(name) is None

    def oriented(self, name: str, rows: Rows) -> Array:
        values = rows.scores[name].values
        return -values if self.problem.models[name].direction == "low" else values

    def merit(self, name: str, rows: Rows) -> Array:
        if not self.by_money(name):
            return self.oriented(name, rows)
        gain = np.empty(rows.size)
        for part in chunks(rows.size):
            expected = self.expected(name, rows, part)
            gain[part] = expected[ACT] - expected[REST]
        return gain.round(self._money_digits)  # so that equal gains tie, however they were reached

    @cached_property
    def _money_digits(self) -> int:
        return 11 - int(np.log10(max(self.problem.stake / self.problem.chosen.cases, 1e-100)))

    def bayes(self, name: str) -> float | None:
        if self.by_money(name):
            return 0.0
        matrix = self.problem.outlook.matrix
        gain = matrix[:, ACT] - matrix[:, REST]
        slope = gain[1] - gain[0] if self.problem.settings.kind == "binary" else gain[1]
        cutoff = self.score_at(name, float(-gain[0] / slope)) if slope else None
        return None if cutoff is None else float(f"{cutoff:.14g}")

    def enter(self, name: str, describe: bool) -> Entry:
        problem, rule, held, sign = self.problem, self.problem.settings.policy.rule, self.held(name), self.sign(name)
        if self.by_money(name) and not self.believes(name):
            raise InputError(
                f'policy.amounts_known needs scores that say what to expect, but those of "{name}" only rank. '
                "Give calibrated predictions, hold that model at a cutoff, or remove the setting."
            )
        tuning = Tuning(problem, partial(self.merit, name), self.stops)
        named: dict[str, float | None] = {"profit": tuning.best(), "bayes": self.bayes(name)}
        if not self.by_money(name):
            named |= self.other_cutoffs(name, tuning.chosen)
        given = rule if held is None else held
        cutoff = named[given] if isinstance(given, str) else sign * given
        if cutoff is None:
            raise InputError(
                f'policy.rule = "{rule}" needs probabilities, but the scores of "{name}" lie outside 0..1. '
                'Use rule = "profit".'
            )
        tuned = given == "profit"
        position = float(tuning.place(tuning.reported, cutoff))
        shown = cutoff if position == tuning.reported.position(cutoff) else float(tuning.reported.cutoff(position))
        play = tuning.play(position)
        entry = Entry(
            choice=tuning.ledger(tuning.chosen, tuning.place(tuning.chosen, cutoff)),
            play=play,
            replay=self._replay(tuning.reported, max(cutoff, shown), play.ledger),
            advise=partial(self.advise, name, cutoff),
            candidates=tuning.candidates(problem.blocks, None if tuned else cutoff) if problem.blocks else None,
            held=held is not None,
            cutoff=sign * shown + 0.0,
        )
        if describe:
            entry.profile = self._profile(name, entry, tuning, named, cutoff, tuned)
        return entry

    def advise(self, name: str, cutoff: float, rows: Rows) -> Advice:
        merit, capped = self.merit(name, rows), self.problem.cap.decision
        return Advice(
            decision=(merit >= cutoff).view(np.uint8),
            priority=merit if capped == ACT else -merit,
            fallback=np.full(rows.size, 1 - capped, np.uint8),
            expected=self.expected(name, rows) if self.believes(name) else None,
        )

    def _replay(self, curve: Curve, cutoff: float, ledger: Array) -> Callable[[Prices, Array], Array]:
        cap = self.problem.cap
        if not cap.policy.has_cap:
            return lambda _, tilt: ledger * tilt[..., None]

        def replay(prices: Prices, tilt: Array) -> Array:
            position = np.clip(curve.position(cutoff), *cap.window(curve, prices, tilt))
            return ledger_of(curve.at(position) * tilt, curve.sample.total * tilt)

        return replay

    def _profile(
        self, name: str, entry: Entry, tuning: Tuning, named: dict[str, float | None], cutoff: float, tuned: bool
    ) -> Profile:
        problem, by_money = self.problem, self.by_money(name)
        tables = scored = Tables(tuning, self.events, self.sign(name), problem.model_cost(name))
        points = {key: tables.point(value) for key, value in named.items()}
        marks = [
            cutoff,
            tables.sign * float(tables.shown(cutoff)),
            *(value for value in named.values() if value is not None),
        ]
        if by_money:
            ranking = Tuning(problem, partial(self.oriented, name), self.stops)
            scored = Tables(ranking, self.events, -1 if problem.models[name].direction == "low" else 1, tables.cost)
            points |= {key: scored.point(value) for key, value in self.other_cutoffs(name, ranking.chosen).items()}
        curves = {partition: tuning.curve(partition) for partition in problem.samples}
        acted = {partition: curve.at(tuning.place(curve, cutoff)) for partition, curve in curves.items()}
        plain = not any(feature.amount for feature in problem.terms.features)
        corners, thinned = tables.corners(self.wanted, cutoff) if tuned and plain else (np.array([cutoff]), False)
        ledgers = [tuning.ledger(curve, tuning.place(curve, corners)) for curve in (tuning.chosen, tuning.reported)]
        position = tuning.place(tuning.reported, cutoff)
        fields = {
            "cutoff": entry.cutoff,
            "share_at_cutoff": tuning.reported.tie(position)[2] if position else None,
            "direction": "high" if tables.sign > 0 else "low",
            "held": entry.held,
            "by_money": by_money,
            "promised_profit": self.promise(name, entry.play),
            "cutoffs": points,
            "slices": tables.slices(cutoff, tuned),
            "curve": tables.curve(marks),
            "score_curve": scored.curve([]) if by_money else None,
            "options": self.options(*ledgers, cutoff=tables.shown(corners), acted=ledgers[1][:, 0, ACT].sum(0)),
            "options_thinned": thinned,
        }
        return Profile.model_validate(fields | self.describe(name, entry, scored, acted))

    def predicted_by_decile(self, name: str, tables: Tables) -> Array:
        """The mean chance or amount that the model predicts in each tenth."""
        if not self.believes(name):
            return np.full(10, np.nan)
        curve = tables.tuning.reported
        sums = curve.sum_above(tables.tenths, lambda merits: self.belief(name, merits * tables.sign)[1])
        return ratio(np.diff(sums), curve.sample.cases / 10)
