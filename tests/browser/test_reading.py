"""What helps a reader along: the contents, the map, meanings in place, and folds."""

import pytest
from playwright.sync_api import expect

from logreg_lib.book.browser import visit
from logreg_lib.viz import style

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def test_the_drawer_closes_after_a_tap(new_page, chapter):
    page = new_page(**PHONE)
    visit(page, chapter("softmax"))
    page.get_by_role("button", name="Contents").tap()
    page.locator("#contents").get_by_role("link", name="Temperature").tap()
    expect(page.locator("#contents")).to_be_hidden()
    expect(page.locator("#temperature > h2")).to_be_in_viewport()


@pytest.mark.parametrize("way", ["hover", "tap", "focus"])
def test_a_term_shows_its_meaning_in_place(new_page, chapter, way):
    page = new_page(**(PHONE if way == "tap" else {}))
    visit(page, chapter("gradient"))
    getattr(page.locator("a.term", has_text="cross-entropy"), way)()
    card = page.get_by_role("tooltip")
    expect(card).to_contain_text("average surprise at the truth")
    expect(card).to_be_in_viewport(ratio=1)
    assert page.url == chapter("gradient")
    page.locator("h1").tap() if way == "tap" else page.keyboard.press("Escape")
    expect(card).to_be_hidden()


def test_a_proof_is_folded_until_a_link_leads_into_it(new_page, chapter):
    page = new_page()
    visit(page, chapter("gradient"))
    equation = page.locator("details:has(> summary:text('Proof')) div.math").first
    expect(equation).to_be_hidden()
    equation.evaluate("(equation) => { equation.id = 'step'; location.hash = 'step'; }")
    expect(equation.locator("mjx-math").first).to_be_in_viewport()


def test_the_map_picks_out_a_route_and_leads_to_its_chapters(new_page, site, chapter):
    page = new_page(**PHONE)
    visit(page, f"{site}/chapters/welcome.html")
    on, off = (page.locator(".study-map a", has_text=name) for name in ("GPT-2", "Calibration"))
    page.get_by_role("checkbox", name="Understand language models").check()
    expect(on).to_have_css("font-weight", "600")
    expect(off).to_have_css("font-weight", "400")
    on.tap()
    expect(page).to_have_url(chapter("gpt2"))


def test_the_title_never_breaks_inside_a_name(new_page, site):
    page = new_page()
    visit(page, f"{site}/chapters/welcome.html")
    lines_of_name = """(h1) => {
      const walker = document.createTreeWalker(h1, NodeFilter.SHOW_TEXT), range = new Range();
      while (!walker.nextNode().data.includes('GPT-2'));
      const text = walker.currentNode, start = text.data.indexOf('GPT-2');
      range.setStart(text, start), range.setEnd(text, start + 5);
      return [...Array(600).keys()].map((i) => {
        h1.style.width = `${200 + i}px`;
        return range.getClientRects().length;
      });
    }"""
    assert set(page.locator("h1").evaluate(lines_of_name)) == {1}


def test_the_page_has_its_own_faces_and_the_figures_colours(new_page, chapter):
    page = new_page()
    visit(page, chapter("gradient"))
    loaded = "async () => [...await document.fonts.ready].filter((f) => f.status == 'loaded')"
    assert {"Literata", "Inter", "Iosevka"} <= set(page.evaluate(f"{loaded}.map((f) => f.family)"))
    blue = tuple(bytes.fromhex(style.BLUE[1:]))
    expect(page.locator("article p a.reference").first).to_have_css("color", f"rgb{blue}")
    expect(page.get_by_text("Run All Cells")).to_have_count(0)


def test_a_choice_of_dark_is_remembered(new_page, chapter):
    page = new_page(color_scheme="light")
    visit(page, chapter("softmax"))
    page.get_by_role("button", name="Dark page").click()
    visit(page, chapter("gradient"))
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
