"""Where an equation may be cut."""

import pytest
from bs4 import BeautifulSoup

from logreg_lib.book.site.maths import display_html, inline_html
from logreg_lib.book.site.search import readable


def pieces(html):
    texts = BeautifulSoup(html, "html.parser").stripped_strings
    return [text[2:-2].replace(r"\displaystyle", "").replace(" ", "") for text in texts]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("a = b + c", ["a", "{}=b", "{}+c"]),
        ("a = -b", ["a", "{}=-b"]),
        ("a < b, \\qquad c", ["a", "{}<b,", "c"]),
        (r"P(y = 1) \le \frac{a - b}{c}", ["P(y=1)", r"{}\le\frac{a-b}{c}"]),
        (r"\left\lvert a - b \right\rvert", [r"\left\lverta-b\right\rvert"]),
        (r"\begin{bmatrix} a & -b \\ c \end{bmatrix}", [r"\begin{bmatrix}a&-b\\c\end{bmatrix}"]),
        (
            r"\begin{aligned} a &= b && \text{so} \\[1ex] &= c \end{aligned}",
            ["a", "{}=b", r"{}\text{so}", "{}=c"],
        ),
    ],
)
def test_an_equation_is_cut_only_between_its_terms(tex, expected):
    assert pieces(display_html(tex)) == expected


def test_a_formula_in_a_line_is_cut_only_at_a_wide_space():
    assert pieces(inline_html(r"a = b + c, \quad d")) == ["a=b+c,", "d"]


@pytest.mark.parametrize(
    ("tex", "text"), [(r"\alpha = 1", "α = 1"), (r"\log \mathbf{w}", "log w"), (r"\frac12", "…")]
)
def test_search_reads_a_formula_as_plain_text(tex, text):
    assert readable(BeautifulSoup(inline_html(tex), "html.parser").get_text()) == text
