"""Score the verdicts against a known truth, for weights, per-row amounts, budgets, champions and every kind.

    python benchmarks/honesty.py [WORLD ...] [--trials 1000] [--seed 0]

Each trial draws a holdout from a simulated population, and prices the rule that the report recommends on that
whole population. docs/method.md explains the columns and holds the figures.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

import reportgen

POPULATION = 200_000
MAX_BIAS, MAX_OVERSTATED, MAX_FALSE_WINS, MIN_COVERED = 0.25, 0.06, 0.05, 0.90


@dataclass
class World:
    rows: int
    scores: dict
    worth: np.ndarray  # [decision, case], in truth; the last decision is the action
    draw: Callable  # the other columns of some cases
    settings: dict
    picks: np.ndarray | None = None  # each case's chance of being sampled
    cap: float = 1  # the share that may be acted on
    decisions: dict = field(default_factory=dict)  # of each nominal model
    merits: dict = field(default_factory=dict)  # what cutoffs apply to, where that is not the score


class Measured(NamedTuple):
    bias: float
    lean: float
    covered: float
    overstated: float
    false_wins: float
    wins: float

    def __str__(self):
        shares = f"{self.covered:.1%} | {self.overstated:.1%} | {self.false_wins:.1%} | {self.wins:.0%}"
        return f"{self.bias:+.2f} | {self.lean:+.2f} | {shares}"

    @property
    def falls_short(self):
        return (
            abs(self.bias) > MAX_BIAS
            or self.covered < MIN_COVERED
            or self.overstated > MAX_OVERSTATED
            or self.false_wins > MAX_FALSE_WINS
        )


def sigmoid(logit):
    return 1 / (1 + np.exp(-logit))


def blurred(rng, signal, count, noise=0.5):
    return {f"m{k}": signal + rng.normal(0, noise * (1 + 0.4 * k), POPULATION) for k in range(count)}


def acting(gain):
    return np.stack([0 * gain, gain])


def binary(rng, rows=2_000, signal=1.2, models=5, value=10.0):
    logit = rng.normal(-2.6, signal, POPULATION)
    chance, scores = sigmoid(logit), {name: sigmoid(each) for name, each in blurred(rng, logit, models).items()}

    def draw(cases):
        return {"actual": rng.random(len(cases)) < chance[cases]}

    return World(rows, scores, acting(chance * value - 1), draw, {"profit": {"value": 10, "cost": 1}})


def weights(rng):
    world = binary(rng)
    draw, weight = world.draw, rng.lognormal(0, 0.7, POPULATION) * np.where(world.scores["m0"] > 0.1, 0.4, 1)
    world.picks, world.draw = 1 / weight / (1 / weight).sum(), lambda cases: draw(cases) | {"w": weight[cases]}
    world.settings |= {"weight": "w"}
    return world


def amounts(rng, known=False):
    value = rng.lognormal(2, 0.8, POPULATION)
    world = binary(rng, value=value)
    draw = world.draw
    world.draw, world.settings = lambda cases: draw(cases) | {"v": value[cases]}, {"profit": {"value": "v", "cost": 1}}
    if known:
        world.settings |= {"policy": {"amounts_known": True}}
        world.merits = {name: scores * value - 1 + 1e-9 for name, scores in world.scores.items()}
    return world


def oversampled(rng):
    """Events are drawn five times as often as they occur, and `event_rate` undoes that."""
    world = binary(rng)
    event = world.draw(np.arange(POPULATION))["actual"]
    world.worth, world.draw = acting(10.0 * event - 1), lambda cases: {"actual": event[cases]}
    world.picks = (1 + 4 * event) / (1 + 4 * event).sum()
    world.settings |= {"population": {"event_rate": event.mean()}}
    return world


def champion(rng, name, held=True, apart=None):
    """One of the models is in use today. With `apart`, the others are copies of the best that differ by so much."""
    world = binary(rng)
    if apart:
        logit = np.log(world.scores["m0"] / (1 - world.scores["m0"]))
        world.scores |= {f"m{k}": sigmoid(logit + rng.normal(0, apart, POPULATION)) for k in range(1, 5)}
    models = {each: {"column": each} | ({"cutoff": 0.11} if held and each == name else {}) for each in world.scores}
    world.settings |= {"models": models, "policy": {"champion": name}}
    return world


def budget(rng):
    world = binary(rng)
    world.settings |= {"policy": {"budget": 10_000}, "population": {"size": 100_000}}
    world.cap = 0.1
    return world


def uplift(rng, rows=6_000, spread=0.1, mean=0.03, models=3, amount=False):
    untreated, effect = rng.uniform(0.3, 0.45, POPULATION), rng.normal(mean, spread, POPULATION).clip(-0.3, 0.5)

    def draw(cases):
        treated = rng.random(len(cases)) < 0.7
        bought = rng.random(len(cases)) < untreated[cases] + treated * effect[cases]
        return {"t": treated, "actual": bought * rng.lognormal(-0.5, 1, len(cases)) if amount else bought}

    settings = {"treatment": "t", "profit": {"per_unit" if amount else "value": 25, "cost": 1}}
    return World(rows, blurred(rng, effect, models, 0.05), acting(25 * effect - 1), draw, settings)


def regression(rng, rows=4_000, signal=1.0, models=4, skew=1.0):
    logit = rng.normal(-2.5, signal, POPULATION)
    chance, scores = sigmoid(logit), {name: 10 * sigmoid(each) for name, each in blurred(rng, logit, models).items()}

    def draw(cases):
        size = 10 * rng.lognormal(-(skew**2) / 2, skew, len(cases))
        return {"actual": (rng.random(len(cases)) < chance[cases]) * size}

    return World(rows, scores, acting(10 * chance - 0.9), draw, {"profit": {"per_unit": 1, "cost": 0.9}})


def nominal(rng):
    def chances(heat):
        odds = np.exp(np.stack([1 - heat, 0 * heat, heat - 1.5]))
        return odds / odds.sum(0)

    heat, matrix = rng.normal(0, 0.8, POPULATION), np.array([[0, 0, 0], [-3, 6, 8], [-15, -4, 40]])
    truth, believed = chances(heat), {name: chances(each) for name, each in blurred(rng, heat, 4, 0.3).items()}

    def draw(cases):
        return {"actual": np.array(list("abc"))[(rng.random(len(cases)) > truth[:2, cases].cumsum(0)).sum(0)]}

    scores = {name + label: each[place] for name, each in believed.items() for place, label in enumerate("abc")}
    settings = {
        "models": {name: {label: name + label for label in "abc"} for name in believed},
        "profit": {"decisions": {f"d{k}": dict(zip("abc", row, strict=True)) for k, row in enumerate(matrix.tolist())}},
    }
    decisions = {name: (matrix @ each).argmax(0) for name, each in believed.items()}
    return World(1_000, scores, matrix @ truth, draw, settings, decisions=decisions)


WORLDS = {
    "weights": weights,
    "amounts": amounts,
    "amounts-known": lambda rng: amounts(rng, known=True),
    "oversampled": oversampled,
    "budget": budget,
    "champion-best": lambda rng: champion(rng, "m0"),
    "champion-weak": lambda rng: champion(rng, "m3"),
    "champion-tuned": lambda rng: champion(rng, "m3", held=False),
    "champion-twins": lambda rng: champion(rng, "m0", apart=0.1),
    "champion-twins-tuned": lambda rng: champion(rng, "m0", held=False, apart=0.1),
    "uplift": uplift,
    "uplift-small": lambda rng: uplift(rng, rows=800),
    "uplift-amount": lambda rng: uplift(rng, amount=True),
    "uplift-noise": lambda rng: uplift(rng, spread=0, mean=0.035, models=10),
    "regression": regression,
    "regression-skewed": lambda rng: regression(rng, skew=1.6),
    "regression-noise": lambda rng: regression(rng, signal=0, models=10),
    "nominal": nominal,
}


def true_profit(world, name, cutoff):
    """For each case. A rule that would pass the cap on the population is held to it."""
    if world.decisions:
        return world.worth[world.decisions[name], np.arange(POPULATION)].mean()
    merit = world.merits.get(name, world.scores[name])
    acted = merit >= (np.inf if cutoff is None else cutoff)
    if acted.mean() > world.cap:
        acted = merit >= np.quantile(merit, 1 - world.cap)
    return world.worth[-1] @ acted / POPULATION


def measure(world, trials, rng):
    naive, errors, leans, records = world.worth.mean(1) * world.cap, [], [], []
    for _ in range(trials):
        cases = rng.choice(POPULATION, world.rows, p=world.picks)
        table = {name: scores[cases] for name, scores in world.scores.items()} | world.draw(cases)
        result = reportgen.analyze(table, actual="actual", **{"models": list(world.scores)} | world.settings).result
        verdict, truth = result.verdict, true_profit(world, result.verdict.model, result.best.cutoff)
        found, won = verdict, verdict.outcome == "model"
        rival, best_rival = naive[list(result.naive).index(verdict.naive)], naive.max()
        errors.append(result.best.expected_profit / result.cases - truth)
        if today := result.settings.policy.champion:
            if today == verdict.model:  # there is no gain over it to judge
                continue
            found, won = verdict.versus_champion, verdict.versus_champion.low > 0
            rival = best_rival = true_profit(world, today, result.models[today].cutoff)
        gain = (truth - rival) * result.cases
        leans.append(found.gain - gain)
        covered = found.low - 1e-6 <= gain <= found.high + 1e-6
        records.append([covered, gain < found.low - 1e-6, won and truth <= best_rival + 1e-12, won])
    return Measured(*(np.mean(each) / np.std(each) for each in (errors, leans)), *np.mean(records, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("worlds", nargs="*", metavar="WORLD", default=list(WORLDS), help=", ".join(WORLDS))
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options, short = parser.parse_args(), []
    print("| World | Bias | Lean | Covered | Overstated | False wins | Wins |")
    for name in options.worlds:
        rng = np.random.default_rng(options.seed)
        found = measure(WORLDS[name](rng), options.trials, rng)
        print(f"| {name} | {found} |", flush=True)
        if found.falls_short:
            short.append(name)
    sys.exit(f"falls short in: {', '.join(short)}" if short else 0)


if __name__ == "__main__":
    main()
