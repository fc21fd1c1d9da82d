"""The report, in headless Chromium with no network."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from support.graphs import write_tables
from support.networks import planted

import graphrepo

MARKUP = "</script><img src=x onerror=alert(1)> {1} $& =A1"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The page, its rows, and the store that they came from."""
    folder = tmp_path_factory.mktemp("report")
    db = folder / "graph.db"
    graphrepo.load("example", db=db)
    ours = {
        "drugs": {"id": ["DB00945"], "name": [MARKUP]},
        "binds": [("DB00945", "TNF"), ("DB00945", "P35354")],
        "causes": [("P35354", "psoriasis")],
        "treats": [("DB00945", "rheumatoid-arthritis")],
    }
    graphrepo.load("tables", write_tables(folder / "t", **ours), source="lab", db=db)
    graphrepo.train(seed=7, settings={"members": 2}, jobs=1, db=db)
    (folder / "seen.csv").write_text("drug,disease\nDB00945,psoriasis\n")
    graphrepo.load("evidence", folder / "seen.csv", name="registry", db=db)
    return folder / "report.html", graphrepo.report(folder / "report.html", jobs=1, db=db), db


@pytest.fixture
def opened(chromium):
    troubles = []

    def open_page(path, width=1280):
        page = chromium.new_context(offline=True, viewport={"width": width, "height": 800}).new_page()
        page.on(
            "console", lambda message: message.type in ("error", "warning") and troubles.append(message.text)
        )
        page.on("pageerror", troubles.append)
        page.on("dialog", troubles.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or troubles.append(r.url))
        page.goto(path.as_uri())
        expect(page.locator("#count")).to_contain_text("candidate")
        return page

    yield open_page
    for context in chromium.contexts:
        context.close()
    assert troubles == []


def test_search_sort_and_open_by_keyboard(opened, written):
    path, rows, db = written
    page = opened(path)
    drugs = page.locator("button.open")
    expect(drugs).to_have_text(rows["drug_name"][:20].tolist())

    page.get_by_role("searchbox").fill("PSORIASIS")
    wanted = rows[rows["disease_name"].str.contains("psoriasis", case=False)]
    expect(page.locator("#count")).to_have_text(f"{len(wanted)} of {len(rows):,} candidates")
    page.get_by_role("button", name="Excess").press("Enter")
    by_excess = wanted.round({"excess": 2}).sort_values("excess", ascending=False, kind="stable")
    expect(drugs).to_have_text(by_excess["drug_name"][:20].tolist())

    page.get_by_role("searchbox").fill("registry")
    expect(drugs).to_have_text([MARKUP])
    for _ in range(12):
        if not page.locator("button.open:focus").count():
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading").first).to_have_text(f"{MARKUP} for Psoriasis")
    found = graphrepo.explain("DB00945", "psoriasis", top=5, db=db)
    expect(dialog.locator("li")).to_have_text(
        [f"{p.sentence}. Source: {p.sources}" for p in found.itertuples()]
    )
    assert dialog.locator("pre").text_content() == found.query_text
    expect(dialog.locator("#shares th").first).to_have_text(found.shares["evidence"][0])
    assert dialog.get_by_role("link", name="DrugBank").get_attribute("href").endswith("/drugs/DB00945")
    assert dialog.get_by_role("link", name="UniProt").get_attribute("href").endswith("/P35354")
    drawn = page.evaluate("document.getElementById('graph')._cyreg.cy.nodes().length")
    assert drawn == len({node for nodes in found["nodes"] for node in nodes})
    page.keyboard.press("Escape")
    expect(drugs).to_be_focused()
    assert page.locator("img[src=x]").count() == 0


def test_trust_sources_and_settings_fit_a_phone(opened, written):
    path, _, db = written
    page = opened(path, width=360)
    measured = graphrepo.evaluate("degree", "per-drug", first=1, seed=7, jobs=1, db=db)
    expect(page.locator("#performance tbody th")).to_have_text(["ranker", "degree"])
    expect(page.locator("#performance tr").last).to_contain_text(f"{measured['auc'][0]:.3f}")
    assert page.locator("#reliability img").evaluate("image => image.naturalWidth") > 0
    expect(page.locator("#sources")).to_contain_text("Model-labelled")
    expect(page.locator("#settings")).to_contain_text(re.compile(r"Seed\s*7.*members=2", re.DOTALL))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("button.open").first.click()
    assert page.get_by_role("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_report_for_a_disease_needs_no_store(opened, tmp_path):
    run = graphrepo.fit(planted(), "mbirw", jobs=1)
    rows = graphrepo.report(tmp_path / "r.html", disease="disease 4", top=30, folds=0, run=run)
    listed = graphrepo.predict(disease="DI004", top=30, run=run)
    assert rows["drug_id"].tolist() == listed["drug_id"].tolist()
    page = opened(tmp_path / "r.html")
    expect(page).to_have_title("Candidate drugs for disease 4")
    expect(page.locator(".tabulator-cell.reason")).to_have_text(listed["reason"][:20].tolist())


@pytest.mark.parametrize(("drug", "count"), [("A", 0), ("B", 1)])
def test_a_graph_too_small_to_measure_or_explain(opened, tmp_path, drug, count):
    treats = pd.DataFrame({"drug": ["A", "A", "B"], "disease": ["D", "E", "D"]})
    run = graphrepo.fit(graphrepo.from_frames(treats=treats), "degree")
    assert len(graphrepo.report(tmp_path / "r.html", drug=drug, run=run)) == count
    expect(opened(tmp_path / "r.html").locator("#trust")).to_contain_text("could not be measured")


def test_a_report_never_takes_the_place_of_another_kind_of_file(written, cli):
    *_, db = written
    result = cli("report", "-o", db, "--db", db)
    assert result.exit_code == 1
    assert "give an .html file" in result.stderr
