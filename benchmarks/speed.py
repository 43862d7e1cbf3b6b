"""Time whole runs of each kind of problem, file format and output format against the plain case of the same size.

    python benchmarks/speed.py [CASE ...] [--rows 1000000] [--runs 3] [--seed 0] [--python]

Run it with the Python of an ordinary install: an editable one may have no compiled bytecode. The plain case is a
CSV file with a two-class outcome and five models, built as HTML. `--python` times a script that calls `analyze`.
Memory is the largest process's, and is measured on Linux and macOS only.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

MODELS = [f"model_{number}" for number in range(5)]
CLASSES = ["cold", "warm", "hot"]
MONEY = {"value": 10, "cost": 1}
SCRIPT = """import reportgen, sys
report = reportgen.analyze("report.toml")
report.write("out", sys.argv[1]) if "." not in sys.argv[1] else report.decide(out=sys.argv[1])"""


@dataclass(frozen=True)
class Case:
    data: dict = field(default_factory=dict)
    tables: dict = field(default_factory=dict)
    columns: tuple = ()  # beside the outcome and the scores
    shape: str = ""
    file: str = "scores.csv"
    out: str = "html"  # formats, or the file that `decide` writes
    models: int = 5
    share: float = 1  # of the rows


DECISIONS = {"skip": [0, 0, 0], "mail": [-2, 5, 6], "call": [-10, -3, 25]}
NOMINAL = {"profit": {"decisions": {name: dict(zip(CLASSES, row, strict=True)) for name, row in DECISIONS.items()}}}
CASES = {
    "plain": Case(),
    "1 model": Case(models=1),
    "50 models": Case(models=50),
    "partitions": Case(columns=("split",)),
    "weights": Case({"weight": "w"}, columns=("w",)),
    "counts": Case({"count": "times"}, columns=("times",)),
    "per-row amounts": Case(tables={"profit": {"value": "worth", "cost": 1}}, columns=("worth",)),
    "known amounts": Case({}, {"profit": {"value": "worth", "cost": 1}, "policy": {"amounts_known": True}}, ("worth",)),
    "segments": Case({"segments": ["region"]}, columns=("region",)),
    "budget": Case(tables={"policy": {"budget": 1e5}, "population": {"size": 1e6}}),
    "scenarios": Case(tables={"scenarios": {"cautious": {"value": 8}, "hopeful": {"value": 12}}}),
    "heavy ties": Case(shape="ties"),
    "sorted": Case(shape="sorted"),
    "text labels, ids": Case({"id": "id"}, columns=("id",), shape="text"),
    "regression": Case(tables={"profit": {"per_unit": 1, "cost": 1}}, shape="amount"),
    "uplift": Case({"treatment": "t"}, columns=("t",), shape="uplift"),
    "nominal": Case(tables=NOMINAL, shape="nominal"),
    "semicolons": Case(shape="european"),
    "percentages": Case(shape="percent"),
    "gzip": Case(file="scores.csv.gz"),
    "Parquet": Case(file="scores.parquet"),
    "SAS": Case(file="scores.sas7bdat"),
    "Excel, a tenth": Case(file="scores.xlsx", share=0.1),
    "json": Case(out="json"),
    "pdf": Case(out="pdf"),
    "xlsx": Case(out="xlsx"),
    "four formats": Case(out="html,pdf,json,md"),
    "decide CSV": Case({"id": "id"}, columns=("id",), out="decisions.csv"),
    "decide Parquet": Case({"id": "id"}, columns=("id",), out="decisions.parquet"),
}


def simulate(case, rows, seed):
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(seed)
    logit = rng.normal(-2.6, 1.3, rows)
    others = {
        "split": lambda: rng.choice(["train", "validate", "test"], rows),
        "w": lambda: rng.uniform(0.5, 2, rows),
        "times": lambda: rng.integers(1, 9, rows),
        "worth": lambda: rng.lognormal(2, 0.6, rows).round(2),
        "region": lambda: rng.choice([f"region {number}" for number in range(20)], rows),
        "id": lambda: "C" + pl.Series(rng.permutation(rows)).cast(str),
        "t": lambda: rng.integers(2, size=rows),
    }
    table = {name: others[name]() for name in case.columns}
    event = rng.random(rows) < (0.1 + table["t"] / (1 + np.exp(-logit)) if "t" in table else 1 / (1 + np.exp(-logit)))

    def chances(signal):
        odds = np.exp(np.stack([-2 - signal, 0 * signal, signal + 1.5]))
        return odds / odds.sum(0)

    outcomes = {
        "text": lambda: np.where(event, "yes", "no"),
        "amount": lambda: (event * rng.lognormal(2, 0.8, rows)).round(2),
        "nominal": lambda: np.array(CLASSES)[(rng.random(rows) > chances(logit).cumsum(0)[:2]).sum(0)],
    }
    table["actual"] = outcomes.get(case.shape, lambda: event.astype(np.int8))()
    for number in range(case.models):
        view = logit + rng.normal(0, 0.4 + 0.3 * (number % 5), rows)
        if case.shape == "nominal":
            table |= {f"model_{number}_{label}": each for label, each in zip(CLASSES, chances(view), strict=True)}
        else:
            table[f"model_{number}"] = (1 / (1 + np.exp(-view))).round(2 if case.shape == "ties" else 8)
    frame = pl.DataFrame(table)
    if case.shape == "percent":
        return frame.with_columns((pl.col(MODELS) * 100).round(4).cast(str) + "%")
    return frame.sort("model_0") if case.shape == "sorted" else frame


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


def prepare(case, rows, seed, folder):
    frame, path = simulate(case, int(rows * case.share), seed), folder / case.file
    if path.suffix == ".parquet":
        frame.write_parquet(path)
    elif path.suffix == ".xlsx":
        frame.write_excel(path)
    elif path.suffix == ".sas7bdat":  # ReadStat converts it from Stata's format, which pandas can write
        frame.to_pandas().to_stata(folder / "scores.dta", write_index=False)
        subprocess.run(["readstat", folder / "scores.dta", path], check=True, capture_output=True)
    else:
        european = case.shape == "european"
        frame.write_csv(
            folder / "scores.csv", separator=";" if european else ",", decimal_comma=european, float_precision=8
        )
        if path.suffix == ".gz":
            subprocess.run(["gzip", "-1", folder / "scores.csv"], check=True)
    tables = {"data": {"path": case.file} | case.data, "profit": MONEY} | case.tables
    (folder / "report.toml").write_text("".join(f"{name} = {inline(table)}\n" for name, table in tables.items()))


def measure(case, folder, python):
    arguments = ["decide", "report.toml", "--out"] if "." in case.out else ["build", "report.toml", "--format"]
    command = [sys.executable, *(["-c", SCRIPT] if python else ["-m", "reportgen", *arguments]), case.out]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{case} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", default=list(CASES), help="; ".join(CASES))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--python", action="store_true")
    options, first = parser.parse_args(), None
    print("| Case | Seconds | Against the first | MB |")
    for name in (name for name in options.cases if name != "SAS" or shutil.which("readstat")):
        with tempfile.TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from its parent's
                pool.submit(prepare, CASES[name], options.rows, options.seed, Path(folder)).result()
            laps = [measure(CASES[name], folder, options.python) for _ in range(options.runs)]
        seconds = statistics.median(lap[0] for lap in laps)
        first = first or seconds
        print(f"| {name} | {seconds:.2f} | {seconds / first:.1f} | {max(lap[1] for lap in laps):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
