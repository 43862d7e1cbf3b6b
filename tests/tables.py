"""Simulated tables and their settings, for every kind of problem."""

import numpy as np
import pandas as pd

import reportgen

CLEAN = "actual,m\n1,0.9\n0,0.7\n1,0.6\n1,0.4\n0,0.3\n0,0.1\n"  # AUC 7/9; at +10/-4 the best profit is 26
FLAGS = "--tp 10 --fp -4"
CLASSES = ["cold", "warm", "hot"]
MATRIX = {"skip": [0, 0, 0], "mail": [-2, 5, 6], "call": [-10, -3, 25]}
KINDS = ["binary", "regression", "uplift", "nominal"]


def scored(kind="binary", seed=0, rows=400, digits=2):
    """Two models, with many ties, and the columns for counts, weights, amounts, segments and partitions."""
    rng = np.random.default_rng(seed)
    signal = rng.normal(0, 1.2, rows)
    views = {name: signal + rng.normal(0, noise, rows) for name, noise in (("a", 0.6), ("b", 1.0))}
    chance = 1 / (1 + np.exp(1 - signal))
    table = pd.DataFrame({name: (1 / (1 + np.exp(1 - view))).round(digits) for name, view in views.items()})
    table["y"] = (rng.random(rows) < chance).astype(int)
    settings = {"actual": "y", "models": ["a", "b"], "partition": False, "profit": {"value": 10, "cost": 3}}
    if kind == "regression":
        table["y"] *= rng.integers(1, 20, rows)
        table[["a", "b"]] *= 10
        settings["profit"] = {"per_unit": 1, "cost": 3}
    elif kind == "uplift":
        table["t"] = (rng.random(rows) < 0.6).astype(int)
        table["y"] = (rng.random(rows) < 0.15 + table["t"] * 0.8 * chance).astype(int)
        settings |= {"treatment": "t", "profit": {"value": 10, "cost": 2.5}}
    elif kind == "nominal":
        table["y"] = np.array(CLASSES)[(rng.random(rows) > _chances(signal).cumsum(0)[:2]).sum(0)]
        for name, view in views.items():
            table[[name + label for label in CLASSES]] = _chances(view.round(1)).T
        settings["models"] = {name: {label: name + label for label in CLASSES} for name in views}
        settings["profit"] = {"decisions": {name: dict(zip(CLASSES, row, strict=True)) for name, row in MATRIX.items()}}
    table["n"], table["w"] = rng.integers(1, 4, rows), rng.uniform(0.5, 3, rows)
    table["worth"], table["postage"] = rng.integers(4, 20, rows), rng.integers(1, 6, rows)
    table["region"], table["part"] = rng.choice(["N", "S", "NA"], rows), rng.choice(["train", "validate", "test"], rows)
    return table, settings


def _chances(signal):
    odds = np.exp(np.stack([0.5 - signal, 0 * signal, signal - 1]))
    return odds / odds.sum(0)


def analyzed(table, settings, **changes):
    return reportgen.analyze(table, **settings | changes).result


def counted(rows, **settings):
    """The result for rows of (outcome, score, count)."""
    table = pd.DataFrame(rows, columns=["y", "m", "n"])
    return reportgen.analyze(table, **{"actual": "y", "models": ["m"], "count": "n"} | settings).result


def leaves(value, path=""):
    """Every value of a nested result, by its path."""
    if not isinstance(value, dict | list | tuple):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, each in items for name, leaf in leaves(each, f"{path}.{key}").items()}
