"""Every page of the built site, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from logreg_lib.book.browser import visit

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

# For each slider of each figure: how many different pictures it gives, from the start values.
PICTURES_PER_SLIDER = """() => [...document.querySelectorAll('.explore input')].map((input) => {
  const panels = input.closest('.explore').querySelector('.explore-panels');
  const start = input.value, pictures = new Set();
  for (const value of [...Array(Number(input.max) + 1).keys(), start]) {
    input.value = value;
    input.dispatchEvent(new Event('input'));
    pictures.add(panels.innerHTML);
  }
  return [input.labels[0].textContent, pictures.size];
})"""

UNTYPESET = """() => {
  const article = document.querySelector('article').cloneNode(true);
  for (const e of article.querySelectorAll('pre, code, mjx-container, .cell_output')) e.remove();
  return article.textContent;
}"""

CUT_OR_SHRUNKEN_MATHS = """() => [...document.querySelectorAll('div.math mjx-math, table mjx-math')]
  .filter((formula) => {
    const own = formula.getBoundingClientRect();
    const room = formula.closest('div.math, .table-frame').getBoundingClientRect();
    const size = parseFloat(getComputedStyle(formula).fontSize);
    return own.left < room.left - 1 || own.right > room.right + 1 || size < 15;
  })
  .map((formula) => formula.closest('.math').textContent)"""


def test_page_works_on_a_phone(new_page, site, page_name):
    page = new_page(**PHONE)
    visit(page, f"{site}/chapters/{page_name}")

    assert page.locator("mjx-merror, mjx-mtext[style*='color: red']").all_text_contents() == []
    assert not re.findall(
        r".{0,30}(?:\$\$|\\[a-z]+\{|\\[(\[]|:::).{0,30}", page.evaluate(UNTYPESET)
    )
    page.evaluate("document.querySelectorAll('article details').forEach((d) => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(CUT_OR_SHRUNKEN_MATHS) == []
    assert page.locator(".cell_output img").count() == 0, "draw it with explore, for its alt text"

    sliders = page.evaluate(PICTURES_PER_SLIDER)
    assert [label for label, pictures in sliders if pictures < 2] == []
    assert page.locator(".explore").count() >= (2 if page_name[0].isdigit() else 0)


@pytest.fixture
def first_chapter(chapter):
    return chapter("linear_regression")


def test_sliders_work_from_a_file(new_page, site_folder):
    page = new_page()
    visit(page, next(site_folder.glob("chapters/*_linear_regression.html")).resolve().as_uri())
    positions = [int(s.get_attribute("max")) + 1 for s in page.locator(".explore input").all()]
    assert positions
    assert [pictures for _, pictures in page.evaluate(PICTURES_PER_SLIDER)] == positions


def test_a_still_picture_shows_without_scripts(new_page, first_chapter):
    page = new_page(java_script_enabled=False)
    page.goto(first_chapter)
    picture = page.get_by_role("img", name="Penguin mass against flipper length")
    expect(picture.get_by_text("y: body mass (kg)")).to_be_visible()
    expect(page.locator(".explore input").first).to_be_disabled()


def test_hints_unfold_one_at_a_time(new_page, first_chapter):
    page = new_page()
    visit(page, first_chapter)
    steps = page.locator("#exercise-1-1 summary")
    for shown, label in enumerate(["Hint 1", "Hint 2", "Solution"], 1):
        expect(steps.filter(visible=True)).to_have_count(shown)
        steps.get_by_text(label).click()
    expect(page.locator("#exercise-1-1 details pre")).to_contain_text("np.sqrt")
