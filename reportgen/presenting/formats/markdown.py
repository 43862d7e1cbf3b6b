"""The verdict for a pull-request comment or a job summary."""

import re

from reportgen.errors import plain
from reportgen.presenting.blocks import PageOne, Table
from reportgen.presenting.notes import note_texts
from reportgen.presenting.sections.certainty import changes, checks
from reportgen.presenting.sections.method import MAX_SETTING, inputs
from reportgen.presenting.sections.models import side_by_side
from reportgen.presenting.words import Words

MAX_ROWS = 25


def text(value: str) -> str:
    """The user's words stay words: no markup, mathematics, mention or link."""
    value = re.sub(r"[\\`*\[\]<>|$~&#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain(" ".join(value.split())))
    value = re.sub(r"^([-+=])|^(\d+)([.)])(?= |$)", lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", value)
    return re.sub(r"@|:(?=//|\w+:)|www(?=\.)", "\\g<0>\u2060", value)


def markdown(words: Words, page: PageOne) -> str:
    result = words.result
    parts = [
        f"## {text(words.title)}",
        f"**{text(page.headline)}**",
        text(" ".join((page.lead, page.range, page.follow))),
    ]
    parts.append(" · ".join(f"**{text(each.value)}** {text(each.label)}" for each in page.figures))
    parts += map(text, filter(None, [page.commentary]))
    parts += (_table(table) for table in (checks(words), side_by_side(words), changes(words)) if table)
    notes = [f"**{each.value}:** {text(each.label)}" for each in page.facts]
    notes += map(text, note_texts(words))
    parts.append("\n".join(f"- {note}" for note in notes))
    given = " · ".join(f"{name}: {value[:MAX_SETTING]}" for name, value in inputs(result).rows)
    parts.append(text(f"{page.dateline} · {given}"))
    return "\n\n".join(parts) + "\n"


def _table(table: Table) -> str:
    rule = [":--" if place < table.left else "--:" for place in range(len(table.header))]
    rows = [list(map(text, table.header)), rule, *(list(map(text, row)) for row in table.rows[:MAX_ROWS])]
    more = f"The first {MAX_ROWS} of {len(table.rows)} rows. " * (len(table.rows) > MAX_ROWS)
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"### {text(table.title)}\n\n{lines}\n\n{more}{text(table.footnote)}".rstrip()
