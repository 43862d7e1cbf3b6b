"""The command line. Nothing heavy is imported until the settings have been checked."""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from reportgen.errors import ReportgenError, plain
from reportgen.version import VERSION

CHECK_FAILED = 3

app = typer.Typer(
    help="From model scores and a profit matrix to an executive report.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

# Each flag is the setting of the same name: its table, and its help.
FLAGS = {
    "actual": ("data", "The outcome column."),
    "event": ("data", "Its value that the scores predict."),
    "models": ("data", "Score columns, as a,b."),
    "partition": ("data", "The column of train / validate / test."),
    "count": ("data", "A column: each row stands for so many identical cases."),
    "weight": ("data", "A column of sampling weights."),
    "id": ("data", "The column that identifies a row."),
    "segments": ("data", "Columns to break profit down by, as a,b."),
    "missing": ("data", "refuse or drop rows with a missing value."),
    "treatment": ("data", "An experiment's group column."),
    "treated": ("data", "Its treated label."),
    "control": ("data", "Its control label."),
    "sheet": ("data", "The sheet of a workbook."),
    "separator": ("data", "A text file's separator."),
    "decimal": ("data", "Its decimal mark."),
    "encoding": ("data", "Its encoding."),
    "tp": ("profit", "The worth of acting on an event: a number or a column."),
    "fp": ("profit", "Of acting on a non-event."),
    "fn": ("profit", "Of leaving an event."),
    "tn": ("profit", "Of leaving a non-event."),
    "value": ("profit", "In place of those four: what a success brings."),
    "success_rate": ("profit", "How often acting on an event succeeds."),
    "per_unit": ("profit", "The worth of a unit, where the outcome is an amount."),
    "incentive": ("profit", "An offer, paid to all who take it."),
    "cost": ("profit", "The cost of each action."),
    "fixed_cost": ("profit", "Paid once by any rule that acts."),
    "model_cost": ("profit", "Paid once for using a model."),
    "rule": ("policy", "profit, bayes, ks, central, or a cutoff."),
    "budget": ("policy", "A cap on cost × actions."),
    "max_share": ("policy", "A cap on the share acted on."),
    "max_actions": ("policy", "A cap on the actions."),
    "champion": ("policy", "The model in use today."),
    "size": ("population", "How many cases the decision is for."),
    "event_rate": ("population", "Their event rate."),
    "title": ("report", "The report's title."),
    "author": ("report", "Its author."),
    "currency": ("report", "A code such as EUR."),
    "locale": ("report", "How numbers are written, such as de_DE."),
    "confidence": ("report", "Of the ranges; 0.95 unless given."),
    "case": ("report", 'What a row is, such as "customer".'),
    "action": ("report", 'What is done, such as "send the offer".'),
    "period": ("report", 'The time that the figures cover, such as "a month".'),
    "paper": ("report", "a4 or letter."),
    "sections": ("report", "The sections to keep; summary alone is a one-page brief."),
}
_LISTS = ("models", "segments", "sections")


def _command(*tables: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a command that takes the flags of some tables as `**flags`."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        import inspect

        own = list(inspect.signature(function).parameters.values())[:-1]
        types: dict[str, tuple[Any, Any]] = {
            name: (Annotated[str | None, typer.Option(f"--{name.replace('_', '-')}", help=text, metavar="...")], None)
            for name, (table, text) in FLAGS.items()
            if table in tables
        }
        types["no_partition"] = (Annotated[bool, typer.Option("--no-partition", help="Look for no partition.")], False)
        keyword = inspect.Parameter.KEYWORD_ONLY
        flags = [
            inspect.Parameter(name, keyword, annotation=kind, default=value) for name, (kind, value) in types.items()
        ]
        function.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        function.__annotations__ = {each.name: each.annotation for each in (*own, *flags)}
        return app.command()(function)

    return register


def _tables(flags: dict[str, Any]) -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {"data": {"partition": False}} if flags.pop("no_partition") else {}
    for name, value in flags.items():
        if value is not None:
            given = (
                [part.strip() for part in value.split(",")]
                if name in _LISTS
                else value.replace("\\t", "\t")
                if name == "separator"
                else value
            )
            tables.setdefault(FLAGS[name][0], {})[name] = given
    return tables


@contextlib.contextmanager
def _stage(text: str) -> Iterator[None]:
    """Progress, on a terminal only."""
    shown = sys.stderr.isatty()
    if shown:
        print(f"{text}...", end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        if shown:
            print(" " * (len(text) + 3), end="\r", file=sys.stderr, flush=True)


@_command("data", "profit", "policy", "population", "report")
def build(
    inputs: Annotated[list[str], typer.Argument(help="A settings file, or tables of scores; - is standard input.")],
    out: Annotated[Path, typer.Option(help="The folder for the report.")] = Path("report"),
    formats: Annotated[str, typer.Option("--format", help="Any of html, pdf, json, md, xlsx.")] = "html,pdf,json,md",
    previous: Annotated[str | None, typer.Option(help="An earlier report.json to compare with.")] = None,
    **flags: Any,
) -> None:
    """Write the report. Flags override the settings file."""
    from reportgen.presenting.helpers import CHARTS, PDF, Helpers
    from reportgen.request import formats_of, request_of

    names, request = formats_of(formats), request_of(inputs, _tables(flags), previous)
    with contextlib.closing(Helpers()) as helpers:
        for module, needed in ((CHARTS, {"html", "pdf"}), (PDF, {"pdf"})):
            if needed & set(names):
                helpers.start(module)
        report = _analyze(request)
        with _stage("Writing the report"):
            written = report.write(out, names, helpers)
    print(f"{report}\n\nWrote {plain(', '.join(map(str, written)))}")
    if not report.passed:
        raise typer.Exit(CHECK_FAILED)


def _analyze(request: Any) -> Any:
    with _stage("Reading the scores"):
        from reportgen.api import Report
        from reportgen.reading.scored import read_scored

        scored = read_scored(request.settings)
    with _stage(f"Judging {len(scored.settings.data.models or ())} models on {scored.rows_read:,} rows"):
        return Report(request, scored)


@_command("data", "profit", "policy", "population")
def decide(
    source: Annotated[str, typer.Argument(help="A settings file, or a table of scores with outcomes.")],
    new: Annotated[str | None, typer.Argument(help="New rows to decide on; the holdout unless given.")] = None,
    out: Annotated[Path, typer.Option(help="A .csv or .parquet file.")] = Path("decisions.csv"),
    model: Annotated[str | None, typer.Option(help="Use this model's rule, not the recommended one.")] = None,
    **flags: Any,
) -> None:
    """Write each row's decision and expected profit."""
    from reportgen.request import request_of

    report = _analyze(request_of(source, _tables(flags), gated=False))
    with _stage("Deciding"):
        table, decisions = report.decisions(new, model, out)
    rule = f"the rule of {decisions.rule}" if decisions.by_model else f'the naive rule "{decisions.rule}"'
    dropped = f" {decisions.dropped:,} rows with a missing value have none." * bool(decisions.dropped)
    print(f"{report}\n\n" + plain(f"Wrote {table.num_rows:,} decisions to {out}, under {rule}.{dropped}"))


@_command("data")
def init(
    inputs: Annotated[list[str], typer.Argument(help="The tables of scores.")],
    out: Annotated[Path, typer.Option(help="The settings file to write.")] = Path("report.toml"),
    **flags: Any,
) -> None:
    """Write a commented settings file, with the columns filled in."""
    from reportgen import files
    from reportgen.presenting.starter import starter
    from reportgen.reading.sketch import sketch

    found = sketch(inputs, _tables(flags).get("data", {}), out.parent)
    files.write_new(out, starter(found.data, found.classes, found.columns, found.doubt).encode())
    doubt = f"\nStill open: {found.doubt}" if found.doubt else ""
    print(plain(f"Wrote {out}. Fill in the amounts under [profit], then run: reportgen build {out}{doubt}"))


@app.command()
def schema(name: Annotated[str, typer.Argument(help="report or settings.")]) -> None:
    """Print the JSON Schema of report.json or of the settings."""
    import json

    from reportgen.result import Result
    from reportgen.settings.schema import Settings

    if name not in ("report", "settings"):
        raise typer.BadParameter("choose report or settings")
    found = Result.model_json_schema(mode="serialization") if name == "report" else Settings.model_json_schema()
    print(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | found, indent=1))


def _version(asked: bool) -> None:
    if asked:
        print(f"reportgen {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def run(arguments: list[str] | None = None) -> int:
    """The exit status. Errors are caught here, and only here."""
    try:
        app(arguments, prog_name="reportgen")
    except SystemExit as stop:
        return int(stop.code or 0)
    except ReportgenError as error:
        message, status = str(error), error.exit_status
    except MemoryError:
        message, status = "out of memory. Group equal rows into a count column, or use a larger machine.", 1
    except OSError as error:
        message, status = f"{error}. Check that there is room, and the right to read and write.", 1
    else:
        return 0
    print(f"reportgen: {plain(message)}", file=sys.stderr)
    return status


def main() -> None:
    gc.set_threshold(200_000)  # a short run that makes many objects and few cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on the cores that the helpers need
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # so that NumPy can reuse what Arrow frees
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = run()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # tearing the interpreter down takes a tenth of a small run
