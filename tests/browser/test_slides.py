"""Every chapter's deck, as a projector shows it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from logreg_lib.book.notebooks.contents import kind, lessons

CHAPTERS = [path.stem for path in lessons(Path(__file__).parents[2]) if kind(path) == "chapter"]

# Each slide with everything showing. A formula counts as one word, and code as none.
MEASURE = """async () => {
  const found = [];
  for (const [i, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(i, 0, 99);
    await document.fonts.ready;
    const sheet = slide.querySelector('.sheet'), copy = sheet.cloneNode(true);
    const prose = slide.cloneNode(true);
    for (const code of prose.querySelectorAll('pre, code')) code.remove();
    for (const unread of copy.querySelectorAll('figure, pre')) unread.remove();
    for (const formula of copy.querySelectorAll('.math')) formula.replaceWith('formula');
    const outside = [...sheet.querySelectorAll('p, pre, li, mjx-math, svg, input, figcaption')]
      .map((part) => part.getBoundingClientRect())
      .some((box) => box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 680);
    found.push({
      number: i + 1,
      outside,
      type: parseFloat(getComputedStyle(sheet).fontSize),
      words: copy.textContent.trim().split(/\\s+/).length,
      raw: /\\\\\\(|\\*\\*|\\$\\$/.test(prose.textContent)
        || Boolean(slide.querySelector('mjx-merror')),
      noVote: Boolean(slide.querySelector('.explore:not(.diagram):not(:has([data-move]))'))
        && !slide.querySelector('.answer'),
    });
  }
  return found;
}"""


@pytest.fixture
def open_deck(new_page, site):
    def open_deck(name, **options):
        page = new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
        page.goto(f"{site}/slides/{next(stem for stem in CHAPTERS if stem.endswith(name))}.html")
        page.wait_for_selector("html[data-ready]", state="attached")
        return page

    return open_deck


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_slide_fits_and_can_be_read_from_the_back(open_deck, name):
    page = open_deck(name)
    assert page.locator(".opening-question").text_content().rstrip('”"\n').endswith("?")
    slides = page.evaluate(MEASURE)
    assert 12 <= len(slides) <= 22
    assert [s for s in slides if s["outside"] or s["raw"] or s["noVote"]] == []
    assert [s for s in slides if s["type"] < 24 or s["words"] > 115] == []


def test_a_clicker_takes_a_diagrams_steps_and_the_buttons_keep_count(open_deck):
    page = open_deck("_gradient")
    page.keyboard.press("PageDown")
    step = page.locator(".present .explore-value")
    for count in (1, 2):
        expect(step).to_contain_text(f"{count} of")
        page.keyboard.press("PageDown")
    page.locator(".present").get_by_role("button", name="Next").click()
    page.keyboard.press("PageDown")
    expect(step).to_contain_text("5 of")
    page.wait_for_url("**#/2/*/3")
    page.reload()
    expect(step).to_contain_text("5 of")
    page.keyboard.press("PageUp")
    expect(step).to_contain_text("4 of")


def test_a_tall_diagram_has_most_of_the_slides_height_and_is_clear_of_its_words(open_deck):
    page = open_deck("_newton")
    page.evaluate("Reveal.slide(Reveal.getSlides().findIndex((slide) => slide.matches('.tall')))")
    panels, words = (
        page.locator(f".present .explore-{part}").bounding_box() for part in ("panels", "readout")
    )
    assert panels["height"] > 570 and panels["x"] + panels["width"] <= words["x"]


def test_a_class_votes_then_sees_the_figure_move_and_then_the_answer(open_deck):
    page = open_deck("_gradient", viewport={"width": 1024, "height": 768})
    first = "Reveal.getSlides().findIndex((slide) => slide.querySelector('figure + .answer'))"
    page.evaluate(f"Reveal.slide({first} - 1)")
    slide = page.locator("section.present")
    expect(slide.locator(".ballot li").first).to_be_visible()
    expect(slide.locator(".answer")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    before = slide.locator(".explore-panels").inner_html()
    slide.locator("input").first.click(position={"x": 5, "y": 10})
    assert slide.locator(".explore-panels").inner_html() != before
    expect(slide.locator(".answer")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".answer")).to_be_visible()


def test_a_chapter_leads_to_its_deck_whose_notes_are_its_prose(new_page, chapter):
    page = new_page()
    page.goto(chapter("gradient"))
    words = page.locator("article > section > p").first.inner_text().split()[:5]
    page.get_by_role("link", name="Slides").click()
    page.wait_for_selector("html[data-ready]", state="attached")
    with page.expect_popup() as notes:
        page.get_by_role("button", name="Speaker notes").click()
    expect(notes.value.locator(".speaker-controls-notes")).to_contain_text(" ".join(words))
