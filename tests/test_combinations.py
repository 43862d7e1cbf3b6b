"""Settings in any combination, on awkward little tables, give whole documents or a refusal with its reason."""

import json
import re

import numpy as np
import pytest
from tables import KINDS, scored

import reportgen
from reportgen.presenting.blocks import Branding
from reportgen.presenting.helpers import Helpers
from reportgen.presenting.render import render


def random_run(seed):
    rng = np.random.default_rng(seed)

    def one(*choices):
        return choices[rng.integers(len(choices))]

    def maybe(chance=0.25, **keys):
        return keys if rng.random() < chance else {}

    kind = one("binary", *KINDS)
    table, settings = scored(kind, seed, rows=one(8, 25, 80, 700), digits=one(0, 1, 3))
    table = table.assign(**maybe(0.2, b=one(0.3, table.b * 900 - 400)), **maybe(0.1, w=table.w * (table.n > 1)))
    profit, policy, unit = settings["profit"], {}, one(1, 1, 1e-4, 1e8)
    if kind == "binary":
        named = {"ok": {"0": 3, "1": -7}, "no": {"0": 0, "1": 0}}
        three = named | {"check": {"0": 2, "1": "postage"}, "ok": {"0": 5, "1": -20}}
        cells = {"tp": "worth", "fp": -3, "fn": -4, "tn": 0.5}
        profit = one(
            profit, profit | {"success_rate": 0.8, "incentive": 1}, cells, {"decisions": named}, {"decisions": three}
        )
        settings |= maybe(trained_event_rate=0.5)
    if "cost" in profit:
        profit = {key: value * unit if key != "success_rate" else value for key, value in profit.items()}
        profit |= maybe(cost={"column": "postage", "times": unit}) | maybe(0.1, cost=9.5 * unit)
        policy |= maybe(budget=500 * unit) | maybe(0.15, rule=one("bayes", "ks", "central", 0.4))
        settings |= maybe(scenarios={"dear": {"cost": 5 * unit}})
    if kind == "uplift" and rng.random() < 0.4:
        table["y"], profit = (1 - table.y) * table.worth, {"per_unit": -1, "cost": 2}
    policy |= maybe(max_share=one(0.001, 0.3, 1)) | maybe(0.1, max_actions=70) | maybe(champion="b")
    policy |= maybe(0.4, amounts_known=True) if "column" in str(profit) or "worth" in str(profit) else {}
    if "decisions" in profit and policy.keys() & {"max_share", "max_actions"}:
        policy["capped"] = one(*profit["decisions"])
    if kind != "nominal":
        settings["models"] = {
            "a": "a",
            "b": {"column": "b"} | maybe(cutoff=one(0.3, 9e9)) | maybe(0.15, direction="low"),
        }
    settings |= maybe(count="n") | maybe(weight="w") | maybe(partition="part") | maybe(segments="region")
    population = {"size": 1000} | (maybe(event_rate=0.1) if kind == "binary" else {})
    profit = profit | maybe(fixed_cost=100) | maybe(model_cost={"a": 80})
    return table, settings | {"profit": profit, "policy": policy, "population": population}


def check(seed, formats):
    table, settings = random_run(seed)
    try:
        report = reportgen.analyze(table, **settings)
    except reportgen.InputError:
        return False
    result, contents = report.result, render(report.result, formats, Branding(), Helpers()).contents
    assert result.verdict.low <= result.verdict.gain <= result.verdict.high
    assert (
        result.perfect.profit is None
        or result.best.profit <= result.perfect.profit + 1e-9 * abs(result.best.profit) + 1e-9
    )
    assert type(result).model_validate(json.loads(contents["report.json"], parse_constant=int)) == result
    text = re.sub(
        r"(?s)<(script|style)\b.*?</\1>",
        "",
        b"".join(contents.get(f"report.{each}", b"") for each in ("md", "html")).decode(),
    )
    assert not re.search(r"\b(nan|inf|None)\b", text)
    assert len(report.decide()) == len(
        table if result.reported_on == "all" else table[table.part == result.reported_on]
    )
    return True


@pytest.mark.parametrize("batch", range(4))
def test_any_combination(batch):
    built = [
        check(seed, ["json", "md", "html", "xlsx"] if seed % 5 == 0 else ["json", "md"])
        for seed in range(40 * batch, 40 * batch + 40)
    ]
    assert sum(built) >= 20
