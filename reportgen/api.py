"""The Python interface. It only joins the stages: reading, analysis, presenting and files."""

import html
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen import files
from reportgen.analysis import deciding, study
from reportgen.errors import InputError
from reportgen.presenting.blocks import Branding
from reportgen.presenting.helpers import Helpers
from reportgen.presenting.notes import with_worded_notes
from reportgen.presenting.render import render
from reportgen.reading.scored import Scored, read_new, read_scored
from reportgen.reading.side_files import read_report
from reportgen.request import DEFAULT_FORMATS, Request, formats_of, is_path, request_of, tables_of
from reportgen.result import Input, Provenance, Result
from reportgen.settings.schema import Settings
from reportgen.version import VERSION

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from reportgen.dataset import Decisions


class Report:
    """What `analyze` returns."""

    def __init__(self, request: Request, scored: Scored) -> None:
        previous = read_report(request.previous) if request.previous else None
        templates = request.settings.report.templates
        self._inputs, self._scored = request.inputs, scored
        self._branding = Branding(request.logo, templates and str(Path(templates).absolute()))
        self._contest = study.hold_contest(scored.dataset, scored.settings)
        result = study.conclude(self._contest, _provenance(scored), _without_folders(scored.settings), previous)
        self.result: Result = with_worded_notes(result)

    @property
    def passed(self) -> bool:
        """Whether every one of `[checks]` was met."""
        return all(check.passed for check in self.result.checks)

    def to_dict(self) -> dict[str, Any]:
        """What report.json holds."""
        return self.result.model_dump(mode="json")

    def write(
        self,
        out: str | os.PathLike[str] = "report",
        formats: str | Iterable[str] = DEFAULT_FORMATS,
        helpers: Helpers | None = None,
    ) -> list[Path]:
        """Write the report into a folder. Without Pango the other formats are written, and then the error is raised."""
        names = formats_of(formats)
        files.refuse_overwriting((Path(out, f"report.{name}") for name in names), self._inputs)
        rendered = render(self.result, names, self._branding, helpers or Helpers())
        written = files.write_together(Path(out), rendered.contents)
        if rendered.failure:
            stale = " The report.pdf there is from an earlier run." * Path(out, "report.pdf").exists()
            raise type(rendered.failure)(
                f"{rendered.failure} Written: {', '.join(map(str, written)) or 'nothing'}.{stale}"
            )
        return written

    def decide(
        self, new: Any = None, *, model: str | None = None, out: str | os.PathLike[str] | None = None
    ) -> "pd.DataFrame":
        """A decision for each reported row, or each row of a new table or file. `out` also writes CSV or Parquet."""
        return self.decisions(new, model, out)[0].to_pandas()  # type: ignore[no-any-return]

    def decisions(
        self, new: Any, model: str | None, out: str | os.PathLike[str] | None
    ) -> tuple["pa.Table", "Decisions"]:
        from reportgen.presenting.formats.decisions import WRITERS, decision_table

        target = None if out is None else Path(out)
        if target and target.suffix.lower() not in WRITERS:
            raise InputError(f"{target}: decisions are written as CSV or Parquet. End the name in .csv or .parquet.")
        files.refuse_overwriting([target] if target else [], [*self._inputs, *([Path(new)] if is_path(new) else [])])
        dataset, rows, ids = self._scored.dataset, None, self._scored.ids
        if new is not None:
            name = deciding.deciding_model(self._contest, model)
            rows, ids = read_new(str(new) if is_path(new) else new, self._scored, name)
        decisions = deciding.decide(self._contest, rows, model)
        rows = rows or dataset.partitions[dataset.reported_on]
        places = np.arange(rows.size) if rows.source is None else rows.source
        table = decision_table(ids.name if ids else "row", ids.values.take(places) if ids else places + 1, decisions)
        if target:
            files.write_together(target.parent, {target.name: WRITERS[target.suffix.lower()](table)})
        return table, decisions

    def __str__(self) -> str:
        from reportgen.presenting.formats.terminal import summary

        return summary(self.result)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """In a frame of its own, so that the notebook's styles and the report's leave each other alone."""
        page = render(self.result, ["html"], self._branding, Helpers()).contents["report.html"].decode()
        frame = 'title="Report" sandbox="allow-scripts" style="width:100%;height:900px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(page)}"></iframe>'


def analyze(source: Any = None, *, previous: str | os.PathLike[str] | None = None, **settings: Any) -> Report:
    """Judge the models in a table, a file or files, or as a settings file says.

    The keys of `[data]` are keywords, and each other table is a keyword that holds a mapping.
    """
    request = request_of(source, tables_of(settings), previous)
    return Report(request, read_scored(request.settings, request.table))


def decide(
    source: Any = None,
    new: Any = None,
    *,
    model: str | None = None,
    out: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """`analyze`, and then `Report.decide`."""
    request = request_of(source, tables_of(settings), gated=False)
    return Report(request, read_scored(request.settings, request.table)).decide(new, model=model, out=out)


def _provenance(scored: Scored) -> Provenance:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(f'SOURCE_DATE_EPOCH is "{epoch}". Set it to whole seconds since 1970, or unset it.') from None
    return Provenance(
        version=VERSION,
        created=moment.date().isoformat(),
        inputs=[Input(name=name, sha256=digest) for name, digest in scored.hashes],
        rows_read=scored.rows_read,
        rows_dropped=scored.rows_dropped,
        rows_other_groups=scored.rows_other_groups,
        rows_repeating_an_id=scored.repeated_ids,
        unused=scored.undeclared,
        converted=scored.converted,
    )


def _without_folders(settings: Settings) -> Settings:
    """A report names its files, but not where they lie on this machine."""

    def bare(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: bare(each) for key, each in value.items()}
        return (
            [bare(each) for each in value] if isinstance(value, list) else value and (PurePath(value).name or "folder")
        )

    data, style = settings.data, settings.report
    models = {name: spec.model_copy(update={"path": bare(spec.path)}) for name, spec in (data.models or {}).items()}
    data = data.model_copy(update={"path": bare(data.path), "models": models})
    style = style.model_copy(update={"logo": bare(style.logo), "templates": bare(style.templates)})
    return settings.model_copy(update={"data": data, "report": style})
