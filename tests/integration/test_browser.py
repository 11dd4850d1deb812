import shutil

import pytest
from playwright.sync_api import sync_playwright

from running import table

pytestmark = pytest.mark.integration


@pytest.fixture
def page(study):
    """The open report. Nothing may reach the console or the network while a test uses it."""
    url, faults = (study[0] / "results/study/report.html").as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url != url and faults.append(request.url))
        page.goto(url)
        yield page
    assert not faults


def test_colouring_and_axes(page, study):
    box = page.locator("#pca .embedding")
    box.locator("[name=colour]").select_option(label="<b>kind")
    assert sorted(box.locator(".legendtext").all_text_contents()) == [
        "$x^$",
        "</script><b>",
        "=1+1",
    ]
    box.locator("[name=colour]").select_option(label="none")
    box.locator("[name=x]").select_option(index=2)
    drawn = box.locator(".drawing").evaluate("plot => plot.data[0].x")
    assert drawn == pytest.approx(
        table(study[0] / "results/study/pca/scores.tsv")["PC3"].tolist(), rel=1e-3
    )


def test_gene_search_and_threshold(page, study):
    box, folder = page.locator("#posterior .network"), study[0] / "results/study/network/posterior"
    edges, gene = table(folder / "edges.tsv"), "</script><b>"
    box.locator("[name=gene]").fill(gene.upper())
    regulators, targets = (
        edges["regulator"][edges["target"] == gene],
        edges["target"][edges["regulator"] == gene],
    )
    counts = f"regulators: {len(regulators)}, targets: {len(targets)}"
    status = f"{len(edges)} edges pass. {gene} has {counts}."
    assert box.locator(".status").text_content() == status
    assert box.locator(".textpoint").all_text_contents() == [*regulators, *targets] != []
    box.locator("[name=threshold]").fill("0.3")
    passing = (table(folder / "ranking.tsv")["q_value"] <= 0.3).sum()
    assert passing > len(edges)
    assert box.locator(".status").text_content().startswith(f"{passing} edges pass")


def test_tables_sort_and_filter(page):
    box = page.locator("#genes .listing").first
    box.locator("th").first.dblclick()
    assert box.locator("td").first.text_content() == "50"
    box.locator("input").fill("no such gene")
    assert box.locator("tbody tr:visible").count() == 0


def test_a_narrow_screen_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
