"""Write a simulated holdout of five models as Parquet, a few million rows at a time, and time the report on it.

    python benchmarks/huge.py [ROWS]      100 million unless given; that takes 4 GB in the temporary folder

It also groups the rows as docs/speed.md advises, and shows what rounding the scores costs.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from speed import MODELS, MONEY, Case, simulate

import reportgen
from reportgen.reading.side_files import read_report

STEP = 2_000_000


def main(rows, folder):
    path = folder / "scores.parquet"
    with pq.ParquetWriter(path, simulate(Case(), 1, 0).to_arrow().schema) as writer:
        for start in range(0, rows, STEP):
            writer.write_table(simulate(Case(), min(STEP, rows - start), start).to_arrow())
    began = time.perf_counter()
    flags = [f"--{key}={amount}" for key, amount in MONEY.items()]
    command = [sys.executable, "-m", "reportgen", "build", path, *flags, "--out", folder]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(f"{rows:,} rows, four formats: {time.perf_counter() - began:.0f} s, {peak:.1f} GiB")

    exact = read_report(str(folder / "report.json")).models[MODELS[0]]
    for digits in (2, 3):
        rounded = ", ".join(f"round({name}, {digits}) AS {name}" for name in MODELS[:2])
        grouped = duckdb.sql(f"SELECT actual, {rounded}, count(*) AS n FROM '{path}' GROUP BY ALL").df()
        model = reportgen.analyze(grouped, count="n", profit=MONEY).result.models[MODELS[0]]
        print(
            f"two models to {digits} decimals: {len(grouped):,} rows, profit {model.profit / exact.profit - 1:+.4%}, "
            f"AUC {model.fit['all'].auc - exact.fit['all'].auc:+.5f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000_000, Path(temporary))
