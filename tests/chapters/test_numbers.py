"""The book's numbers are in order, and `scripts/renumber.py` keeps them so."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from renumber import RECORD, changes, renumber

ROOT = Path(__file__).parents[2]


def test_the_book_needs_no_renumbering():
    assert not list(changes(ROOT)), "Run `python scripts/renumber.py`, and read its diff."


def write_chapter(root, stem, title, **exercises):
    cells = [new_markdown_cell(title, id="title")]
    cells += [
        new_markdown_cell(f"### Exercise {n}: {id}\nDo.", id=id) for id, n in exercises.items()
    ]
    nbformat.write(new_notebook(cells=cells), root / f"chapters/{stem}.ipynb")


def write_contents(root, *stems):
    files = "".join(f"  - file: chapters/{stem}\n" for stem in stems)
    (root / "_toc.yml").write_text(f"parts:\n- chapters:\n{files}  - file: chapters/glossary\n")


def sources(root, stem):
    cells = nbformat.read(root / f"chapters/{stem}.ipynb", as_version=4).cells
    return [cell.source.removesuffix("\nDo.") for cell in cells]


@pytest.fixture
def book(tmp_path):
    for folder in ("chapters", "logreg_lib", RECORD.parent):
        (tmp_path / folder).mkdir(parents=True)
    write_contents(tmp_path, "01_lines", "02_curves")
    write_chapter(tmp_path, "01_lines", "# 1. Lines", slope="1.1", miss="1.2")
    write_chapter(tmp_path, "02_curves", "# 2. Curves\n\nSee exercise 1.2.", bend="2.1")
    for number, name in enumerate(["lines", "curves"], 1):
        (tmp_path / f"logreg_lib/ch0{number}.py").write_text(f'"""Chapter {number}: {name}."""')
    renumber(tmp_path)
    assert not changes(tmp_path)
    return tmp_path


def test_a_new_chapter_moves_the_later_ones_with_their_files_and_references(book):
    write_chapter(book, "99_odds", "# 99. Odds\n\nBefore chapter 2.", ratio="99.1")
    write_contents(book, "01_lines", "99_odds", "02_curves")
    (book / "logreg_lib/ch99.py").write_text('"""Chapter 99: odds."""')
    lines = {
        "In chapter 2, 2 birds": "In chapter 3, 2 birds",
        "[Chapter\n2](02_curves.ipynb#Is-2-good?)": "[Chapter\n3](03_curves.ipynb#Is-2-good?)",
        "chapters 1, 99 and 2 have 2": "chapters 1, 2 and 3 have 2",
        "chapters [1](01_lines.ipynb) to [2](02_curves.ipynb#Top-2)": (
            "chapters [1](01_lines.ipynb) to [3](03_curves.ipynb#Top-2)"
        ),
        "[2. Curves](02_curves.ipynb), x[2]": "[3. Curves](03_curves.ipynb), x[2]",
        "Exercises 99.1 and 2.1. #exercise-2-1": "Exercises 2.1 and 3.1. #exercise-3-1",
        "[Theirs, chapter 2](https://example.org)": "[Theirs, chapter 2](https://example.org)",
    }
    (book / "README.md").write_text("\n".join(lines))
    renumber(book)
    assert (book / "README.md").read_text() == "\n".join(lines.values())
    assert sources(book, "02_odds") == ["# 2. Odds\n\nBefore chapter 3.", "### Exercise 2.1: ratio"]
    assert sources(book, "03_curves")[1] == "### Exercise 3.1: bend"
    assert {path.name: path.read_text() for path in book.glob("logreg_lib/*")} == {
        "ch01.py": '"""Chapter 1: lines."""',
        "ch02.py": '"""Chapter 2: odds."""',
        "ch03.py": '"""Chapter 3: curves."""',
    }
    assert not changes(book)


@pytest.mark.parametrize("numbers", [("1.99", "1.1", "1.2"), ("1.1", "1.2", "1.3")])
def test_a_reference_follows_its_exercise_even_if_headings_were_changed_by_hand(book, numbers):
    write_chapter(book, "01_lines", "# 1. Lines", **dict(zip(["new", "slope", "miss"], numbers)))
    renumber(book)
    assert sources(book, "02_curves")[0].endswith("See exercise 1.3.")
    assert sources(book, "01_lines")[1:] == [
        "### Exercise 1.1: new",
        "### Exercise 1.2: slope",
        "### Exercise 1.3: miss",
    ]


def test_a_wrong_title_is_mended(book):
    write_chapter(book, "01_lines", "# 7. Lines", slope="1.1", miss="1.2")
    renumber(book)
    assert sources(book, "01_lines")[0] == "# 1. Lines"


def test_a_reference_to_an_exercise_that_has_gone_changes_nothing(book):
    write_chapter(book, "01_lines", "# 1. Lines", new="1.99", slope="1.1")
    with pytest.raises(ValueError, match="02_curves.ipynb: there is no exercise 1.2"):
        renumber(book)
    assert sources(book, "01_lines")[1] == "### Exercise 1.99: new"


def test_a_chapter_must_be_in_the_contents(book):
    write_chapter(book, "99_odds", "# 99. Odds")
    with pytest.raises(ValueError, match="99_odds.ipynb"):
        renumber(book)


def test_no_file_is_overwritten(book):
    (book / "chapters/01_lines.ipynb").unlink()
    write_chapter(book, "02_curves", "# 2. Curves", bend="2.1")
    write_contents(book, "02_curves")
    (book / "logreg_lib/ch01.py").write_text("left = 'behind'")
    with pytest.raises(ValueError, match="ch01.py would be overwritten"):
        renumber(book)
