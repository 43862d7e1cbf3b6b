"""Write the examples' simulated scores beside this file, or into the folder given. The seed is fixed."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def sigmoid(logit):
    return 1 / (1 + np.exp(-logit))


def seen_through(rng, signal, noise):
    """A model's view of a signal: blurred, and shrunk as a calibrated model would shrink it."""
    kept = signal.var() / (signal.var() + noise**2)
    return signal.mean() + kept * (signal - signal.mean() + rng.normal(0, noise, len(signal)))


def churn(rng, rows=12_000):
    plan = rng.choice(["Monthly", "One year", "Two years"], rows, p=[0.5, 0.3, 0.2])
    logit = rng.normal(-2.6, 1.2, rows) + 1.0 * (plan == "Monthly")
    table = {
        "customer": [f"C{number:06}" for number in range(rows)],
        "split": rng.choice(["train", "validate", "test"], rows, p=[0.4, 0.3, 0.3]),
        "plan": plan,
        "churned": np.where(rng.random(rows) < sigmoid(logit), "yes", "no"),
    }
    noise = {"boosted": 0.45, "forest": 0.6, "logistic": 1.1, "tree": 1.9}
    return table | {name: sigmoid(seen_through(rng, logit, blur)) for name, blur in noise.items()}


def leads(rng, rows=5_000):
    heat, classes = rng.normal(0, 1.3, rows), ["cold", "warm", "hot"]

    def chances(signal):
        odds = np.exp(np.stack([1 - signal, 0 * signal + 0.3, signal - 1.2]))
        return odds / odds.sum(0)

    table = {"lead": np.array(classes)[(rng.random(rows) > chances(heat).cumsum(0)[:2]).sum(0)]}
    for name, blur in {"boosted": 0.4, "logistic": 1.2}.items():
        columns = [f"{name}_{label}" for label in classes]
        table |= dict(zip(columns, chances(seen_through(rng, heat, blur)), strict=True))
    return table


def loans(rng, rows=8_000):
    logit = rng.normal(-2.4, 1.4, rows)
    table = {"status": np.where(rng.random(rows) < sigmoid(logit), "bad", "good")}
    return table | {name: sigmoid(seen_through(rng, logit, blur)) for name, blur in {"new": 0.5, "old": 1.6}.items()}


def gifts(rng, rows=20_000):
    logit = rng.normal(-2.8, 1.2, rows)
    table = {"gift": ((rng.random(rows) < sigmoid(logit)) * rng.lognormal(2.7, 0.7, rows)).round(2)}
    return table | {
        name: 19 * sigmoid(seen_through(rng, logit, blur)) for name, blur in {"boosted": 0.4, "ridge": 1.2}.items()
    }


def coupon(rng, rows=40_000):
    untreated, effect = sigmoid(rng.normal(-1.2, 1, rows)), rng.normal(0.03, 0.07, rows)
    treated = rng.random(rows) < 0.7
    return {
        "group": np.where(treated, "coupon", "none"),
        "bought": (rng.random(rows) < untreated + treated * effect).astype(int),
        "uplift": seen_through(rng, effect, 0.03),
        "propensity": (untreated + effect).clip(0.001, 0.999),
    }


def bagel(_):
    """A worked example by hand: a $1 coupon and a $2 sale."""
    return {"responded": [1, 0, 1, 0], "model": [1, 1, 0, 0], "n": [43, 5, 2, 50]}


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for make in (churn, leads, loans, gifts, coupon, bagel):
        pd.DataFrame(make(np.random.default_rng(7))).round(5).to_csv(folder / f"{make.__name__}.csv", index=False)
