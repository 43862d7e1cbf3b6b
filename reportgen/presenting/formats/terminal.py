"""The verdict on the terminal, with the columns that were used."""

from reportgen.errors import plain
from reportgen.presenting.headline import headline
from reportgen.presenting.notes import check_text
from reportgen.presenting.sections.method import taken
from reportgen.presenting.words import Words
from reportgen.result import Result


def summary(result: Result) -> str:
    words = Words(result)
    said = headline(words)
    lines = [f"{role + ':':<12}{column}" for role, column in taken(result)]
    lines += ["", said.headline, said.paragraph, f"Figures are for {words.many(round(result.cases))}."]
    lines += [
        f"Note ({note.code}): {note.text}" for note in result.notes if note.page_one or note.code == "rows_dropped"
    ]
    lines += [
        f"Check {each.name} {'passed' if each.passed else 'FAILED'}: {check_text(words, each)}."
        for each in result.checks
    ]
    return "\n".join(plain(line.replace("\n", " ")) for line in lines)
