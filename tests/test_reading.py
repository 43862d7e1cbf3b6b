"""Files as people and tools save them."""

import bz2
import csv
import gzip
import io
import lzma
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import program
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from tables import CLEAN, FLAGS, scored

import reportgen
from reportgen.reading import limits
from reportgen.reading.formats import pieces

PROFIT = {"tp": 10, "fp": -4}
TABLE = pd.read_csv(io.StringIO(CLEAN))
Y, P = TABLE.actual, TABLE.m
WORDS = Y.map({1: "Yes", 0: "No"})
SAID, SURE = (P > 0.5).astype(int), np.maximum(P, 1 - P).round(2)


def assert_clean(report, model="m"):
    assert list(report["models"]) == [model]
    assert (report["models"][model]["profit"], report["models"][model]["fit"]["all"]["auc"]) == approx((26, 7 / 9))


def figures(report):
    return {name: (model["cutoff"], model["profit"], model["fit"]) for name, model in report["models"].items()}, report[
        "verdict"
    ]


@settings(max_examples=150)
@given(
    seed=st.integers(0, 20),
    separator=st.sampled_from(",;\t|"),
    comma=st.booleans(),
    percent=st.booleans(),
    money=st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €", "{:,.0f}"]),
    labels=st.sampled_from([("0", "1"), ("0.0", "1.0"), ("False", "TRUE"), (" no", "Yes ")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(
        [[], [["Prüfung, Q3 2026"], []], [["Scores", "", "", ""], ["Year", "2026", "", ""], [""] * 4]]
    ),
    gaps=st.sampled_from([None, [], [""] * 4, [" "]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_any_table_saved_in_any_way_gives_the_clean_result(
    tmp_path_factory, seed, separator, comma, percent, money, labels, encoding, ending, title, gaps, quoting, pack
):
    table = scored(seed=seed, rows=40)[0].assign(worth=lambda rows: 150 * rows.worth)[["y", "a", "worth", "region"]]
    local = str.maketrans(",.", ".,") if comma else {}
    rows = [*title, [" Y", "a", "Worth ", "Région"]]
    for y, a, worth, region in table.itertuples(index=False):
        score = f"{100 * a:.1f}%" if percent else str(a)
        rows += [[labels[y], score.translate(local), money.format(worth).translate(local), region]]
        rows += [gaps] * (gaps is not None and len(rows) % 9 == 0)
    text, path = io.StringIO(), tmp_path_factory.mktemp("saved") / "scores.csv"
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    path.write_bytes(pack(text.getvalue().encode(encoding)))
    profit = {"value": "worth", "cost": 400}
    assert figures(reportgen.analyze(path, profit=profit).to_dict()) == figures(
        reportgen.analyze(table, profit=profit).to_dict()
    )


SOUND = {
    "scores.csv": b"id,actual,m,n,split\n"
    + b"".join(b"%d,%d,0.%d,2,%s\n" % (k, k > 4 or k == 2, k, (b"test", b"validate")[k % 2]) for k in range(10)),
    "report.toml": b'[data]\npath = "scores.csv"\ncount = "n"\nmodels.m = {cutoff = 0.5}\n'
    b'[profit]\nvalue = 10\ncost = {column = "n", times = 2}\n'
    b'[policy]\nbudget = 20\n[population]\nsize = 50\n[report]\nlocale = "de"\nconfidence = 0.9\n',
}
JUNK = [
    b"",
    b'"',
    b",",
    b"\n",
    b"\0",
    b"\xff",
    b"-",
    b"e400",
    b"e-320",
    b"nan",
    b"inf",
    b"0",
    b"9" * 30,
    b"[",
    b"{",
    b"=",
    b".",
    b" ",
    b"true",
]


@settings(max_examples=300)
@given(
    name=st.sampled_from(list(SOUND)),
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(JUNK)), min_size=1, max_size=3),
)
def test_any_damage_gives_a_report_or_a_clear_error(tmp_path_factory, name, edits):
    folder, content = tmp_path_factory.mktemp("damaged"), SOUND[name]
    for where, length, junk in edits:
        start = int(where * len(content))
        content = content[:start] + junk + content[start + length :]
    for each, sound in SOUND.items():
        (folder / each).write_bytes(content if each == name else sound)
    try:
        outcome = reportgen.analyze(folder / "report.toml").write(folder / "out", "json,md")[1].read_text("utf-8")
    except reportgen.InputError as error:
        outcome = str(error)
    assert len(outcome) > 20


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


ROWS = [list(TABLE), *TABLE.to_numpy().tolist()]
FORMATS = {
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "zip": zipped(scores=CLEAN),
    "parquet": TABLE.astype({"actual": bool}).to_parquet(),
    "excel": workbook(Notes=[["Read me"]], Scores=[["Holdout"], [], *ROWS[:3], [], [1, "60%"], *ROWS[4:]]),
    "labels above": b"Report,Holdout\nYear,2026\nWeek,12\n\n"
    + TABLE.assign(a="x", b="y", c="z").to_csv(index=False).encode(),
    "hint": b"sep=;\n" + CLEAN.replace(",", ";").encode(),
    "trailing": CLEAN.replace("\n", ",\n").replace("m,", "m").encode(),
    "lines in a cell": TABLE.assign(remark="one\ntwo").to_csv(index=False).encode(),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats_are_told_by_their_content(command, name):
    assert_clean(command(f"build scores.dat {FLAGS}", scores_dat=FORMATS[name]).report)


def test_sas_tables(command):
    TABLE.to_stata("scores.dta", write_index=False)
    subprocess.run([program("readstat"), "scores.dta", "scores.sas7bdat"], check=True, capture_output=True)
    assert_clean(command(f"build scores.sas7bdat {FLAGS}").report)


def test_standard_input(command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert_clean(command(f"build - {FLAGS}").report)


@pytest.mark.parametrize(
    "table",
    [
        pl.from_pandas(TABLE),
        pl.DataFrame({"actual": pl.Series(list(WORDS), dtype=pl.Categorical), "m": list(P)}),
        pa.table(TABLE),
        {"actual": list(Y), "m": P.to_numpy()},
        TABLE.astype({"actual": "category", "m": "Float64"}).set_axis([9, 3, 3, 1, 0, 7]),
        TABLE.astype(object).assign(junk=[{}, [], None, 1, "a", 2.0]),
    ],
    ids=lambda table: type(table).__module__,
)
def test_tables_in_memory(table):
    assert_clean(reportgen.analyze(table, profit=PROFIT).to_dict())


FEATURE = {"share_paid": [0.2, 0.4, 0.1, 0.9, 0.5, 0.3]}
EXPORTS = {
    "proba_1": {"": range(6), "y_true": Y, "y_pred": SAID, "proba_0": 1 - P, "proba_1": P},
    "1": {"target": Y, "0": 1 - P, "1": P},
    "rf_yes": {"actual": WORDS, "rf_no": 1 - P, "rf_yes": P},
    "prediction_score": FEATURE | {"bought": Y, "prediction_label": SAID, "prediction_score": SURE},
    "Score": FEATURE | {"bought": Y, "Label": SAID, "Score": SURE},
    "p1": FEATURE | {"bought": Y, "predict": SAID, "p0": 1 - P, "p1": P},
    "P_BAD1": FEATURE
    | {"BAD": Y, "I_BAD": SAID, "P_BAD0": 1 - P, "P_BAD1": P, "EM_EVENTPROBABILITY": P, "EM_PROBABILITY": SURE},
    "EM_EVENTPROBABILITY": {"BAD": Y, "EM_CLASSIFICATION": SAID, "EM_PROBABILITY": SURE, "EM_EVENTPROBABILITY": P},
    "P (Churn=Yes)": FEATURE
    | {"Churn": WORDS, "P (Churn=No)": 1 - P, "P (Churn=Yes)": P, "Prediction (Churn)": WORDS[::-1].to_numpy()},
    "confidence(Yes)": {"Churn": WORDS, "prediction(Churn)": WORDS, "confidence(Yes)": P, "confidence(No)": 1 - P},
    ".pred_Yes": {
        ".pred_class": WORDS,
        ".pred_No": 1 - P,
        ".pred_Yes": P,
        ".row": range(6),
        "churn": WORDS,
        ".config": "one",
    },
    "bad_1_PREDICTION": {
        "bad": Y,
        "bad_1_PREDICTION": P,
        "bad_0_PREDICTION": 1 - P,
        "bad_PREDICTION": SAID,
        "THRESHOLD": 0.5,
    },
    "score": {"row_id": np.linspace(0, 1, 6), "label": Y, "score": P},
}


@pytest.mark.parametrize("model", EXPORTS)
def test_tools_exports_need_no_flags(command, model):
    done = command(f"build scores.csv {FLAGS}", scores_csv=pd.DataFrame(EXPORTS[model]).round(2).to_csv(index=False))
    assert model in done.said
    assert_clean(done.report, model)


def test_numbered_models_are_not_taken_for_classes():
    table = {"actual": Y, "p0": P**2, "p1": P, "model_0": P**3, "model_1": P}
    assert len(reportgen.analyze(table, profit=PROFIT).result.models) == 4


@pytest.mark.parametrize(
    ("column", "labels"),
    [("_PartInd_", [1, 0, 2]), ("role", ["TRAINING", " Valid", "holdout"]), ("Partition", ["0.0", "1.0", "Holdout"])],
)
def test_a_partition_is_found(column, labels):
    table = pd.concat(TABLE.assign(**{column: label}) for label in labels)
    result = reportgen.analyze(table, profit=PROFIT).result
    assert (result.chosen_on, result.reported_on, result.cases) == ("validate", "test", 6)


def test_a_partition_is_found_beyond_the_first_rows(command):
    table = pd.concat([TABLE.assign(set="train")] * 500 + [TABLE.assign(set="test")])
    assert command(f"build scores.csv {FLAGS}", scores_csv=table.to_csv(index=False)).report["cases"] == 6


IDS = TABLE.assign(id=[f"0{k}" for k in range(6)])
WEAK = IDS.assign(m=[0.5, 0.6, 0.7, 0.2, 0.1, 0.3])


NAMES = [table.drop(columns="id").assign(customer=list("uvwxyz")) for table in (IDS, WEAK)]


def tidy(table, workflow):
    columns = {"wflow_id": workflow, ".config": "one", "model": "glm", "id": "Fold1", ".row": range(6), "churn": WORDS}
    return pd.DataFrame(columns | {".pred_No": 1 - table.m, ".pred_Yes": table.m})


def text(table):
    return table.to_csv(index=False)


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("good.csv weak.csv", {"good_csv": text(IDS), "weak_csv": text(WEAK[::-1].drop(columns="actual"))}),
        ("good.csv weak.csv --models good,weak", {"good_csv": CLEAN, "weak_csv": text(WEAK.drop(columns="id"))}),
        ("good.csv weak.csv", {"good_csv": text(NAMES[0]), "weak_csv": text(NAMES[1][::-1])}),
        ("tidy.csv", {"tidy_csv": text(pd.concat([tidy(IDS, "good"), tidy(WEAK, "weak")[::-1]]))}),
        ("long.csv", {"long_csv": text(pd.concat([IDS.assign(model="good"), WEAK.assign(model="weak")[::-1]]))}),
    ],
)
def test_models_from_several_tables(command, line, files):
    models = command(f"build {line} {FLAGS}", **files).report["models"]
    assert {name: model["fit"]["all"]["auc"] for name, model in models.items()} == approx(
        {"good": 7 / 9, "weak": 6 / 9}
    )


def test_a_file_for_each_partition(command):
    report = command(
        f"build test.csv valid.csv {FLAGS}", valid_csv=CLEAN, test_csv=text(WEAK.drop(columns="id"))
    ).report
    assert (report["chosen_on"], report["models"]["m"]["cutoff"], report["models"]["m"]["profit"]) == (
        "validate",
        0.4,
        16,
    )


REFUSED = {
    "empty score": (CLEAN.replace("0.6", ""), "", ['"m"', "line 4"]),
    "empty outcome under a title": ("Title\n\n" + CLEAN.replace("1,0.4", "\n,0.4"), "", ['"actual"', "line 8"]),
    "only unused cells": (text(IDS) + ",,07\n", "", ["line 8"]),
    "spreadsheet error": (CLEAN.replace("0.9", "#DIV/0!"), "", ["#DIV/0!", "line 2"]),
    "infinite": (CLEAN.replace("0.6", "inf"), "--models m", ["infinite", "line 4"]),
    "huge": (CLEAN.replace("0.6", "1e300"), "--models m", ["line 4"]),
    "stray score": (CLEAN.replace("0.6", "6"), "", ["0..1", "line 4"]),
    "cut off": (text(IDS)[:-5], "", ["line 7"]),
    "open quote": (text(IDS).replace(",01", ',"01'), "", ["line 3"]),
    "no header": (CLEAN.removeprefix("actual,m\n"), "", ["no header"]),
    "no rows": ("actual,m\n", "", ["no rows"]),
    "empty": ("", "", ["empty"]),
    "header twice": (text(TABLE.assign(x=P)).replace("x", "m"), "--models m", ['more than one column named "m"']),
    "third label": (CLEAN + "2,0.5\n", "", ["line 8", '"2"']),
    "which event": (text(TABLE.assign(actual=Y.map({1: "gold", 0: "tin"}))), "", ["gold", "tin", "--event"]),
    "which outcome": (text(TABLE.assign(target=Y)), "", ["target", "--actual"]),
    "a feature": (text(TABLE.assign(**FEATURE)), "", ["share_paid", "--models m"]),
    "a count": (text(TABLE.assign(count=2)), "", ["--count count"]),
    "confidence alone": (text(pd.DataFrame({"actual": Y, "prediction_score": SURE})), "", ["predicted label"]),
    "unknown split": (text(TABLE.assign(split=[0, 1] * 3)), "", ["partitions", "--no-partition"]),
    "training only": (text(TABLE.assign(split="train")), "", ["training"]),
    "one class": ("actual,m\n0,0.5\n0,0.2\n", "", ['"actual"']),
    "wrong event": (text(pd.concat([TABLE] * 20)), "--event 0", ["backwards", "--event"]),
    "negative weight": (text(TABLE.assign(w=[1, 1, -1, 1, 1, 1])), "--weight w", ['"w"', "line 4"]),
    "fractional count": (text(TABLE.assign(k=1.5)), "--count k", ["whole", "weight"]),
    "ids as a segment": (text(IDS), "--id id --segments id", ["no ids"]),
    "two currencies": (text(TABLE.assign(c=["$1"] * 5 + ["€1"])), "--cost c", ["currency", "line 7"]),
    "thousands or decimals": ("actual;m;c\n1;700;1,200\n0;500;1,100\n", "--models m --cost c", ["1,200", "--decimal"]),
    "two sheets": (workbook(A=ROWS, B=ROWS), "", ['"A", "B"', "--sheet"]),
    "stray cell": (workbook(A=[*ROWS, *[[]] * 20_000, {"XFD": 1}]), "", ["stray cell"]),
    "binary": (bytes(range(256)) * 40, "", ["neither text"]),
    "endless line": (b"0.5," * 1_000_000, "", ["too long"]),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "", ["cannot be read"]),
    "cut parquet": (FORMATS["parquet"][:-9], "", ["damaged"]),
    "two in a zip": (zipped(a=CLEAN, b=CLEAN), "", ['"a", "b"']),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_says_what_and_where(command, folder, name):
    content, flags, words = REFUSED[name]
    done = command(f"build scores.csv {FLAGS} {flags}", scores_csv=content)
    assert done.status == 2
    assert all(word in done.said for word in words), done.said
    assert not (folder / "report").exists()


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (WEAK.replace("03", "02"), ["repeats", '"02"', "line 5"]),
        (WEAK.replace("03", "3"), ["lacks", '"03"']),
        (WEAK.assign(actual=1 - Y), ["differs"]),
        (WEAK.drop(columns="id")[::-1], ["by position"]),
        (WEAK[["m"]].assign(x="a"), ["--id"]),
    ],
)
def test_rows_that_do_not_match_are_refused(command, other, words):
    done = command(f"build a.csv b.csv {FLAGS}", a_csv=text(IDS), b_csv=text(other))
    assert (done.status, all(word in done.said for word in words)) == (2, True), done.said


def test_a_url_is_not_fetched(command):
    assert "fetches nothing" in command(f"build http://localhost/scores.csv {FLAGS}").said


def test_limits_refuse_before_the_work(command, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 1 << 20)
    many = CLEAN + "1,0.5\n" * 1_000_000
    assert "unpacks to more" in command(f"build s.gz {FLAGS}", s_gz=gzip.compress(many.encode())).said
    monkeypatch.setattr(limits, "memory_at_hand", lambda: 10_000_000)
    assert "count column" in command(f"build s.csv {FLAGS}", s_csv=many).said


@pytest.mark.parametrize("gap", ["", ",,\n"])
def test_a_file_read_in_pieces_loses_no_row(folder, monkeypatch, gap):
    monkeypatch.setattr(pieces, "PIECE", 1000)
    monkeypatch.setattr(pieces, "MAX_LINE", 100)
    table = scored(rows=3000, digits=5)[0][["y", "a", "b"]]
    lines = text(table).splitlines(keepends=True)
    (folder / "s.csv").write_text("".join(["Title\n", *lines[:2000], gap, *lines[2000:]]))
    assert figures(reportgen.analyze("s.csv", profit=PROFIT).to_dict()) == figures(
        reportgen.analyze(table, profit=PROFIT).to_dict()
    )


def test_thousands_of_unused_columns(command):
    wide = pd.concat([TABLE, pd.DataFrame(np.full((6, 5000), 12.5)).add_prefix("x")], axis=1)
    assert_clean(command(f"build scores.csv {FLAGS}", scores_csv=text(wide)).report)


def test_a_dropped_row_goes_for_every_model():
    result = reportgen.analyze(TABLE.assign(b=P.mask(P == 0.7)), missing="drop", profit=PROFIT).result
    assert (result.cases, result.models["m"].fit["all"].auc, result.provenance.rows_dropped) == (5, 1, 1)


def test_invisible_characters_make_no_new_segment(command):
    labels = ["region", "North", "North\0", "\u200bNorth", "South", "South\ufeff", "South"]
    table = "".join(f"{line},{label}\n" for line, label in zip(CLEAN.splitlines(), labels, strict=True))
    found = command(f"build s.csv {FLAGS} --segments region", s_csv=table).report["models"]["m"]["segments"]["region"]
    assert {label: each["cases"] for label, each in found.items()} == {"North": 3, "South": 3}
