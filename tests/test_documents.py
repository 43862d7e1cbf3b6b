"""The words and figures of each format."""

import html
import logging
import re

import numpy as np
import openpyxl
import pypdf
import pytest
from PIL import Image
from tables import analyzed, counted, scored

import reportgen
from reportgen.presenting.figures import Figures
from reportgen.presenting.headline import headline
from reportgen.presenting.page_one import page_one
from reportgen.presenting.words import Words
from reportgen.settings.schema import Style

HOSTILE = ["</script><b>x", "{{ 7*7 }} | $a$", "=1+1 @all", "\x1b[31m[red]", "_利益 Прибыль"]


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]+>", " ", markup)).split())


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


@pytest.mark.parametrize("example", ["churn", "bagel", "leads", "loans", "gifts", "coupon"])
def test_page_one_holds_the_headline_figures_and_weasyprint_logs_nothing(examples, tmp_path, caplog, example):
    report = reportgen.analyze(examples / f"{example}.toml")
    with caplog.at_level(logging.WARNING, "weasyprint"):
        report.write(tmp_path)
    # WeasyPrint also asks for HarfBuzz-Subset where that is missing, which is no fault of the document.
    assert [message for message in caplog.messages if "HarfBuzz-Subset" not in message] == []
    first, second, *_ = pages_of(tmp_path / "report.pdf")
    verdict = report.result.verdict.versus_champion or report.result.verdict
    printed = [float(found.replace(",", "")) for found in re.findall(r"[$€]([\d,]+)", first)]
    for figure in (report.result.best.expected_profit, verdict.gain, verdict.low, verdict.high):
        assert min(abs(figure - each) for each in printed) <= (verdict.high - verdict.low) / 20
    assert "Assumes" in first
    assert "Assumes" not in second
    assert not re.search(r"AUC|cutoff|confidence|significan", first)
    pdf = pypdf.PdfReader(tmp_path / "report.pdf")
    assert pdf.outline
    assert "/StructTreeRoot" in pdf.trailer["/Root"]


def test_twenty_long_names_and_billions_stay_on_the_page(tmp_path):
    table, settings = scored(digits=15)
    rng = np.random.default_rng(0)
    models = {
        f"Gradient boosted trees with monotone constraints, version {k:02}": table.a * rng.uniform(0.5, 1, 400)
        for k in range(20)
    }
    style = {"paper": "letter", "commentary": "Our own view. " * 25, "title": "A long title " * 6}
    changes = {"models": list(models), "population": {"size": 3e10}, "report": style}
    reportgen.analyze(table.assign(**models), **settings | changes).write(tmp_path, "pdf")
    pages = pypdf.PdfReader(tmp_path / "report.pdf").pages
    assert pages[1].extract_text().startswith("Where the money")

    def within_the_margin(text, matrix, place, font, size):
        assert not text.strip() or place[4] * matrix[0] + matrix[4] < 612 - 50

    for page in pages:
        page.extract_text(visitor_text=within_the_margin)


@pytest.mark.parametrize(
    ("rows", "profit", "words"),
    [
        (
            [(1, 1, 43), (0, 1, 5), (1, 0, 2), (0, 0, 50)],
            {"value": 2, "cost": 1},
            ["Call the top 48% of people by m.", "$38 more than doing nothing"],
        ),
        (
            [(1, 0.6, 300), (0, 0.6, 200), (1, 0.3, 150), (0, 0.3, 350)],
            {"tp": 20, "fp": -1},
            ["Call everyone: no model beats that."],
        ),
        ([(1, 0.2, 20), (0, 0.2, 80), (1, 0.05, 45), (0, 0.05, 855)], {"tp": 1, "fp": -1}, ["Do nothing"]),
        (
            [(1, 0.1, 100), (0, 0.1, 900), (0, 0.005, 30)],
            {"tp": 99, "fp": -1},
            ["Too close to call", "calling everyone", "more rows"],
        ),
    ],
)
def test_each_verdict_is_worded_in_the_users_terms(rows, profit, words):
    said = headline(Words(counted(rows, profit=profit, report={"case": "person", "action": "call"})))
    assert all(each in f"{said.headline} {said.paragraph}" for each in words), said


def test_a_model_that_overtakes_the_pick_on_the_test_rows_is_not_called_within_noise():
    table, settings = scored(rows=6000)
    faded = table.assign(a=table.a.where(table.part != "test", table.a[::-1].to_numpy()))
    words = Words(analyzed(faded, settings, partition="part"))
    assert (words.verdict.model, words.within_noise, words.clearly_ahead) == ("a", [], ["b"])


def test_page_one_does_not_pass_a_challengers_profit_off_as_the_kept_champions(tmp_path):
    table, settings = scored()
    settings |= {"models": {"new": "a", "old": {"column": "a", "cutoff": 0.4}}, "policy": {"champion": "old"}}
    reportgen.analyze(table, **settings).write(tmp_path, "json")
    report = reportgen.analyze(table, previous=tmp_path / "report.json", **settings)
    assert (report.result.verdict.model, report.result.verdict.keep_champion) == ("new", True)
    facts = {fact.value: fact.label for fact in page_one(Words(report.result)).facts}
    assert facts["Since last run"].startswith("The best model’s profit")


def test_many_alike_notes_share_a_line_and_crowd_out_no_other(tmp_path):
    table, settings = scored(rows=3000)
    backwards = {f"back{k:02}": 1 - table.a for k in range(25)}
    decisions = {"approve": {0: 3, 1: -7}, "decline": {0: 0, 1: 0}}
    changes = {"models": ["a", *backwards], "profit": {"decisions": decisions}}
    report = reportgen.analyze(table.assign(**backwards), **settings | changes)
    report.write(tmp_path, "md")
    written = (tmp_path / "report.md").read_text("utf-8")
    assert sum(note.code == "backwards" for note in report.result.notes) == 25
    assert written.count("backwards") == 3
    assert "The same goes for back03, back04, back05 and 19 others" in written
    assert "approved in the past" in written


def test_a_minus_sign_stays_with_its_amount(tmp_path):
    table = {"y": [1, 0, 0], "m": [0.1, 0.1, 0.005], "n": [100, 900, 30]}
    page = (
        reportgen.analyze(table, count="n", profit={"tp": 99, "fp": -1}).write(tmp_path, "html")[0].read_text("utf-8")
    )
    assert 'lies between <span class="whole">−$350</span>' in page


def test_printed_parts_add_up_and_no_share_passes_for_none_or_all():
    figures = Figures(Style(), 5000)
    assert figures.adding_up([1000.4, 1000.4, 1000.4, -0.2]) == ["$1,001", "$1,000", "$1,000", "$0"]
    assert [figures.percent(share) for share in (0.0003, 0.042, 0.31, 0.9996, 1)] == [
        "0.03%",
        "4.2%",
        "31%",
        "99.96%",
        "100%",
    ]
    assert figures.cutoff(0.1 + 0.2) == "0.30000000000000004"
    assert Figures(Style(currency="eur", locale="de-DE"), 5000).money(-38000) == "−38.000\u00a0€"


def test_users_text_stays_text_in_every_format(tmp_path):
    table, settings = scored()
    table["region"] = np.resize(HOSTILE, len(table))
    style = {"title": HOSTILE[0], "case": HOSTILE[1], "author": HOSTILE[2]}
    report = reportgen.analyze(
        table, **settings | {"models": dict.fromkeys(HOSTILE, "a")}, segments="region", report=style
    )
    report.write(tmp_path, "html,pdf,md,xlsx")
    page, markdown = ((tmp_path / f"report.{name}").read_text("utf-8") for name in ("html", "md"))
    assert page.count("</script>") == 2
    for name in (*HOSTILE[:3], HOSTILE[4]):
        assert name in text_of(page)
    assert all(name in " ".join(pages_of(tmp_path / "report.pdf")) for name in HOSTILE[:3])
    assert "\x1b" not in page + markdown + str(report)
    assert not re.search(r"(?<!\\)[<$]|@all|\}\} \|", markdown)
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    kinds = {cell.data_type for sheet in book for row in sheet.rows for cell in row if cell.value == HOSTILE[2]}
    assert kinds == {"s"}


def test_the_html_holds_no_ids_and_does_not_grow_with_the_rows(tmp_path):
    sizes = []
    for rows in (3_000, 200_000):
        table, settings = scored("regression", rows=rows, digits=12)
        table = table.assign(key=[f"CUST{k}" for k in range(rows)], y=table.a**2 / 5, c=table.a, d=table.a, e=table.a)
        report = reportgen.analyze(table, **settings | {"models": list("abcde")}, id="key")
        page = report.write(tmp_path, "html")[0].read_text("utf-8")
        assert "CUST1" not in page + str(report.to_dict())
        assert not re.search(r"""(src|href)=["'](?!data:|#)""", page)
        sizes.append(len(page.encode()))
    assert max(sizes) < min(1e6, 1.2 * min(sizes))


def test_the_workbook_recounts_the_profit_from_its_amounts(examples, tmp_path):
    report = reportgen.analyze(examples / "churn.toml")
    book = openpyxl.load_workbook(report.write(tmp_path, "xlsx")[0])

    def value(sheet, cell):
        formula = book[sheet][cell.replace("$", "")].value
        if not isinstance(formula, str):
            return formula
        if found := re.fullmatch(r"=SUM\((\w+:\w+)\)", formula):
            return sum(value(sheet, row[0].coordinate) for row in book[sheet][found[1]])
        factors = [each.split("!") if "!" in each else (sheet, each) for each in formula.lstrip("=-").split("*")]
        return (-1 if formula[1] == "-" else 1) * np.prod([value(*factor) for factor in factors])

    total = next(row[3].coordinate for row in book["Profit"].rows if row[0].value == "Counted profit")
    assert value("Profit", total) == pytest.approx(report.result.best.profit)
    next(row[1] for row in book["Amounts"].rows if row[1].value == 25).value = 26
    assert value("Profit", total) == pytest.approx(report.result.best.profit - report.result.best.acted)


def test_a_brief_with_a_logo_and_an_overridden_block(folder):
    Image.new("RGB", (40, 20), "teal").save("logo.png")
    (folder / "mine").mkdir()
    block = """{% block closing %}<p>Ours: {{ figures.money(result.best.profit) }}</p>
        <img src="logo.png" alt="">{% endblock %}"""
    (folder / "mine/report.html").write_text('{% extends "base.html" %}' + block)
    table, settings = scored()
    report = reportgen.analyze(
        table, **settings, report={"sections": ["summary"], "logo": "logo.png", "templates": "mine"}
    )
    report.write("out")
    (only,) = pypdf.PdfReader("out/report.pdf").pages
    assert f"Ours: ${report.result.best.profit:,.0f}" in " ".join(only.extract_text().split())
    assert report.result.provenance.inputs[0].sha256 in pypdf.PdfReader("out/report.pdf").metadata.subject
    assert len(only.images) == 1  # the logo, and not the file that the template reached for


@pytest.mark.parametrize(
    "template", ['{% include "../secret.txt" %}', "{{ result.__class__.__mro__ }}", "{{ nothing }}", "{% if %}"]
)
def test_a_faulty_template_is_bad_input(folder, template):
    (folder / "mine").mkdir()
    (folder / "secret.txt").write_text("secret")
    (folder / "mine/report.html").write_text(template)
    table, settings = scored()
    with pytest.raises(reportgen.InputError, match=r"report\.templates"):
        reportgen.analyze(table, **settings, report={"templates": "mine"}).write("out", "html")
    assert not (folder / "out").exists()


def test_the_users_matplotlib_settings_and_ours_leave_each_other_alone(tmp_path):
    import matplotlib

    table, settings = scored()
    report = reportgen.analyze(table, **settings)
    plain = report._repr_html_()
    with matplotlib.rc_context({"text.usetex": True, "figure.autolayout": True, "svg.fonttype": "path"}):
        assert report._repr_html_() == plain
        assert matplotlib.rcParams["svg.fonttype"] == "path"
    assert analyzed(table, settings).verdict.model in plain
