"""The sections after page one, a file each. A section that has nothing to say for a kind of problem gives None."""

from collections.abc import Callable

from reportgen.presenting.blocks import Document, Section
from reportgen.presenting.page_one import page_one
from reportgen.presenting.sections import analyst, certainty, experiment, method, models, money, targeting
from reportgen.presenting.words import Words
from reportgen.settings.schema import SectionName

SECTIONS: dict[SectionName, Callable[[Words], Section | None]] = {
    "experiment": experiment.section,
    "money": money.section,
    "targeting": targeting.section,
    "certainty": certainty.section,
    "models": models.section,
    "analyst": analyst.section,
    "method": method.section,
}


def compose(words: Words) -> Document:
    wanted = words.style.sections or SECTIONS
    sections = (make(words) for name, make in SECTIONS.items() if name in wanted)
    return Document(words.title, page_one(words), [section for section in sections if section])
