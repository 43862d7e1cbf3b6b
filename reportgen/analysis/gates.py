"""What a CI run enforces, and what changed since an earlier run."""

from collections.abc import Iterator
from typing import Any

from reportgen.result import Changes, Check, Result, Run


def checks(result: Result) -> list[Check]:
    wanted, verdict, now = result.settings.checks, result.verdict, _run(result)
    found = []
    if wanted.beats:
        against = verdict.versus_champion if wanted.beats == "champion" and verdict.versus_champion else verdict
        passed = against.low > 0 and (wanted.beats == "champion" or verdict.outcome == "model")
        found.append(Check(name="beats", passed=passed, found=against.low, needed=0))
    minimums = {
        "min_profit": (result.best.expected_profit, wanted.min_profit),
        "min_profit_per_case": (now.expected_per_case, wanted.min_profit_per_case),
    }
    if wanted.max_drop is not None and result.changes:
        before = result.changes.before.expected_per_case
        minimums["max_drop"] = (now.expected_per_case, before - abs(before) * wanted.max_drop)
    for name, (value, least) in minimums.items():
        if least is not None:
            found.append(Check(name=name, passed=value >= least - 1e-9 * abs(least), found=value, needed=least))
    return found


def changes(before: Result, now: Result) -> Changes:
    old, new = (dict(_flat(result.settings.model_dump(exclude={"data": {"path"}}))) for result in (before, now))
    hashes = [sorted(each.sha256 for each in result.provenance.inputs) for result in (before, now)]
    differing = sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    return Changes(before=_run(before), now=_run(now), same_data=hashes[0] == hashes[1], settings=differing)


def _run(result: Result) -> Run:
    return Run(
        created=result.provenance.created,
        outcome=result.verdict.outcome,
        model=result.verdict.model,
        cutoff=result.best.cutoff,
        expected_per_case=result.best.expected_profit / result.cases,
    )


def _flat(tables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((f"{name}.{key}", value) for name, table in tables.items() for key, value in (table or {}).items())
