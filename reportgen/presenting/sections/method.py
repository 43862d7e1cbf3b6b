"""The method, and all that is needed to reproduce the report."""

import json
from collections.abc import Iterator
from typing import Any

from reportgen.presenting.blocks import Section, Table, Text
from reportgen.presenting.words import Words
from reportgen.result import Result
from reportgen.settings.schema import ModelSpec

MAX_SETTING = 600  # characters


def section(words: Words) -> Section:
    result = words.result
    if result.chosen_on == result.reported_on:
        honest = (
            "One holdout served both to choose and to count, and the best of many rules flatters itself. The whole "
            "choice was therefore repeated on nine tenths of the rows and counted on the other tenth, many times "
            "over; the shortfall is taken off the counted profit to give the expected profit."
        )
    else:
        honest = "The choice was made on the validation rows and counted on the test rows, so it cannot flatter itself."
    rule = {
        "nominal": "Each row gets the decision of highest expected profit under the model’s probabilities.",
        "uplift": "Profit is incremental: those acted on × (worth × (treated mean − control mean among them) − cost).",
    }.get(result.kind, "A rule acts on every score at or beyond its cutoff, and equal scores are never split.")
    text = (
        f"{rule} {honest} Ranges compare two rules on the same rows, and allow for rare events that the rows may "
        "not have shown. Training rows give fit statistics and nothing else."
    )
    return Section("method", "Method", "Every figure can be recounted from these inputs", [Text(text), inputs(result)])


def inputs(result: Result) -> Table:
    rows = [list(row) for row in taken(result)]
    rows += [[f"SHA-256 of {each.name}", each.sha256] for each in result.provenance.inputs]
    shown_above = {"models", "path", "actual", "event", "partition", "count", "weight", "id"}
    given = result.settings.model_dump(exclude_defaults=True, exclude={"data": shown_above, "report": {"commentary"}})
    rows += [[f"[{name}]", _shortened(_inline(table)[1:-1])] for name, table in given.items() if table]
    rows.append(["Version", f"reportgen {result.provenance.version}"])
    return Table("Inputs and settings", [], rows, left=2)


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_SETTING else f"{text[:MAX_SETTING]}… (whole in report.json)"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_inline(each)}" for key, each in value.items()) + "}"
    return f"{value:.15g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def taken(result: Result) -> Iterator[tuple[str, str]]:
    """Which column was taken for what."""
    data, provenance = result.settings.data, result.provenance
    event = (
        f', the event being "{data.event}"' if data.event else f" ({', '.join(result.classes)})" * bool(result.classes)
    )
    yield "Outcome", f"{data.actual}{event}"
    models = (_model(name, spec, name in provenance.converted) for name, spec in (data.models or {}).items())
    yield "Models", ", ".join(models)
    sizes = ", ".join(f"{name} {totals.rows:,.0f}" for name, totals in result.partitions.items())
    yield (
        "Partition",
        f"none: one holdout of {sizes[4:]}"
        if result.reported_on == "all"
        else f"{data.partition or 'by file'} ({sizes})",
    )
    if data.treatment:
        others = f"; {provenance.rows_other_groups:,} rows of other groups left out" * bool(
            provenance.rows_other_groups
        )
        yield "Experiment", f'{data.treatment}: "{data.treated}" against "{data.control}"{others}'
    for role, column in (("Count", data.count), ("Weight", data.weight), ("Id", data.id)):
        if column:
            yield role, column


def _model(name: str, spec: ModelSpec, converted: bool) -> str:
    parts = [column for column in spec.columns if column != name] + [f"in {spec.path}"] * bool(spec.path)
    parts += [f"held at {spec.cutoff!r}"] * (spec.cutoff is not None) + ["low scores first"] * (spec.direction == "low")
    parts += ["a confidence in the predicted label, turned into the event’s chance"] * converted
    return f"{name} ({', '.join(parts)})" if parts else name
