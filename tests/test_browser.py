"""The HTML in real Chromium."""

from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import program
from playwright.sync_api import sync_playwright
from tables import KINDS, analyzed, scored

import reportgen


@pytest.fixture(scope="module")
def browser():
    path = program("chromium|chromium-browser|google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@contextmanager
def opened(browser, report, folder, **options):
    """The report's page, which must log no error and ask for nothing."""
    address, faults = report.write(folder, "html")[0].as_uri(), []
    page = browser.new_page(**options)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda request: request.url == address or request.url.startswith("data:") or faults.append(request.url),
    )
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def readout(page, name):
    return dict(zip(*(page.locator(f"#{name}-readout {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))


def number(text):
    return float(text.replace("−", "-").translate(str.maketrans("", "", "$,%")))


def test_figures_follow_a_drag_the_keys_the_model_and_the_partition(browser, tmp_path):
    table, settings = scored(rows=3000, digits=4)
    with opened(browser, reportgen.analyze(table, **settings | {"partition": "part"}), tmp_path) as page:

        def recounted(model, part):
            shown, rows = readout(page, "cutoff"), table[table.part == part]
            acted = rows.y[rows[model] >= float(shown["Cutoff"])]
            assert number(shown["True positives"]) == acted.sum()
            assert number(shown["True negatives"]) == (rows.y == 0).sum() - (acted == 0).sum()
            assert number(shown["Counted profit"]) == 10 * acted.sum() - 3 * len(acted)
            assert number(shown["Sensitivity"]) == pytest.approx(100 * acted.sum() / rows.y.sum(), abs=0.051)
            return float(shown["Cutoff"])

        page.select_option("#cutoff-model", "b")
        start, plot = recounted("b", "test"), page.locator("#cutoff-plot")
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        page.mouse.move(box["x"] + 200, box["y"] + 100)
        page.mouse.down()
        page.mouse.move(box["x"] + 550, box["y"] + 100, steps=4)
        page.mouse.up()
        dragged = recounted("b", "test")
        page.keyboard.press("ArrowRight")
        page.select_option("#cutoff-partition", "validate")
        assert start < dragged < recounted("b", "validate")


@pytest.mark.parametrize("kind", KINDS[:3])
@pytest.mark.parametrize(
    "changes", [{}, {"partition": "part", "weight": "w", "policy": {"max_share": 0.4}}], ids=["plain", "capped"]
)
def test_a_what_if_equals_a_rebuild(browser, tmp_path, kind, changes):
    table, settings = scored(kind, rows=3000, digits=4)
    settings |= changes
    with opened(browser, reportgen.analyze(table, **settings), tmp_path) as page:
        before = readout(page, "what-if")
        for cost in (0.7, 2, 4.5, 6):
            page.fill("input[name=cost]", str(cost))
            rebuilt, shown = (
                analyzed(table, settings, profit=settings["profit"] | {"cost": cost}),
                readout(page, "what-if"),
            )
            assert shown["Best model"] == rebuilt.verdict.model
            assert shown["Cutoff"] == (
                "none" if rebuilt.best.cutoff is None else repr(rebuilt.best.cutoff).removesuffix(".0")
            )
            assert number(shown["Counted profit"]) == pytest.approx(rebuilt.best.profit, abs=0.51)
            assert number(shown["Its profit"]) == pytest.approx(rebuilt.naive[rebuilt.verdict.naive].profit, abs=0.51)
        assert page.is_visible("#what-if-banner")
        assert not page.is_visible(".range")
        page.click("#what-if-reset")
        assert (readout(page, "what-if"), page.is_visible("#what-if-banner"), page.is_visible(".range")) == (
            before,
            False,
            True,
        )


@pytest.mark.parametrize("example", ["churn", "leads", "coupon"])
def test_it_is_accessible_and_fits_a_phone(browser, examples, tmp_path, example):
    report = reportgen.analyze(examples / f"{example}.toml")
    with opened(browser, report, tmp_path, viewport={"width": 375, "height": 700}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        found = Axe().run(page, options={"preload": False}).response["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ] == []


def test_it_reads_without_scripts_and_works_in_a_notebooks_frame(browser, examples, tmp_path):
    report = reportgen.analyze(examples / "churn.toml")
    with opened(browser, report, tmp_path, java_script_enabled=False) as page:
        assert page.is_visible("#method")
        assert not page.is_visible("#explore")
    page = browser.new_page()
    page.set_content(report._repr_html_())
    assert "Boosted trees" in page.frame_locator("iframe").locator("#what-if-readout").inner_text()
