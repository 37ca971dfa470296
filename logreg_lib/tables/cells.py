"""A column's cells: when two spellings mean the same, what a gap looks like, how to complain."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from logreg_lib.arrays import Array

GAPS = frozenset({"", "na", "n/a", "n.a", "#n/a", "#na", "<na>", "nan", "nat", "null", "\\n", "?"})
GAPS |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!"}
DASHES = frozenset({"-", "--", "–", "—", "."})
NUMBER_GAPS = DASHES | {"none", "missing", "unknown"}  # among categories these can be answers
# The point in a workbook's numbers. Unlike a typed full stop, it cannot be grouping thousands.
POINT = "\N{ONE DOT LEADER}"
PLAIN = str.maketrans("−’\xa0\u2009\u202f\u200b\ufeff", "-'     ")
PLAIN |= {code + 0xFEE0: code for code in range(33, 127)}  # the full-width forms of East Asia
SHAPE = PLAIN | str.maketrans("123456789０１２３４５６７８９", "0" * 19)
SAMPLE = 2000  # rows enough to see what a column is like


class TableError(ValueError):
    """The file cannot be read without guessing. The message says where, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone: the cause is in the file, not in the code."""
        return [f"TableError: {self}"]


class PathError(TableError, FileNotFoundError):
    """There is no such file or folder."""


def tidy(cell: object) -> str:
    """A cell's text without stray or invisible spaces."""
    text = str(cell)
    if not text.isascii():
        text = re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).replace(POINT, ".")
    return " ".join(text.split())


def key(cell: object) -> str:
    """What all the spellings of one name or category share.

    >>> key(" Yes") == key("YES"), key("1.0") == key(1)
    (True, True)
    """
    text = unicodedata.normalize("NFKC", tidy(cell)).casefold()
    if "." in text[-3:] or "," in text[-3:]:
        return re.sub(r"^(-?\d+)[.,]00?$|(?<=[a-z])\.$", r"\1", text)
    return text


@dataclass(frozen=True, eq=False)
class Cells:
    """A column, held so that a repeated text is examined once, and most texts not at all.

    A text's shape is the text with 0 for every digit. A million prices have a handful of
    shapes, such as $0,000.00, and those are enough to say how the prices are written.
    """

    name: str
    lines: Array  # (rows,): where each row is in the file
    text_of: Array  # (rows,): each row's place in `texts`
    texts: Array
    shape_of: Array  # (texts,): each text's place in `shapes`
    shapes: Array

    @classmethod
    def of(cls, name: str, lines: Array, column: Array) -> "Cells":
        """From an array with a string for each row."""
        if len(set(column[:SAMPLE])) > 0.95 * SAMPLE:  # too few repeats to be worth finding
            text_of, texts = np.arange(len(column)), column
        else:
            text_of, texts = pd.factorize(column)
        return cls(name, lines, text_of, texts, *_shapes(texts))

    def take(self, rows: Array) -> "Cells":
        """The rows that a mask chooses."""
        if rows.all():
            return self
        text_of, kept = pd.factorize(self.text_of[rows])
        shape_of, shapes = pd.factorize(self.shape_of[kept])
        texts = self.texts[kept]
        return Cells(self.name, self.lines[rows], text_of, texts, shape_of, self.shapes[shapes])

    def by_shape(self, function: Callable[[str], Any], dtype: type = bool) -> Array:
        """For each text, what `function` says of its shape."""
        return np.fromiter(map(function, self.shapes), dtype, len(self.shapes))[self.shape_of]

    def among(self, words: Collection[str]) -> Array:
        """Which rows hold one of these keys."""
        shapes = set("\0".join(words).translate(SHAPE).split("\0"))
        found = np.array([shape in shapes for shape in self._shape_keys], bool)[self.shape_of]
        found[found] = [key(text) in words for text in self.texts[found]]
        return found[self.text_of]

    @cached_property
    def _shape_keys(self) -> list[str]:
        return [key(shape) for shape in self.shapes]

    @cached_property
    def counts(self) -> Counter[str]:
        """How many rows hold each text."""
        return Counter(self.texts[self.text_of].tolist())

    def spellings(self) -> dict[str, str]:
        """For each key, the spelling that the most rows use."""
        return {key(text): tidy(text) for text, _ in reversed(self.counts.most_common())}

    def first(self, chosen: Array) -> str:
        """Say where the first of the chosen texts is."""
        row = chosen[self.text_of].argmax()
        text = tidy(self.texts[self.text_of[row]])[:60]
        return f"line {self.lines[row]}, column {self.name!r}, holds {text!r}"

    def refuse(self, chosen: Array, why: str) -> None:
        """Stop at the first of the chosen texts, if there are any."""
        if chosen.any():
            raise TableError(f"L{self.first(chosen)[1:]}, {why}")

    def refuse_either(self, chosen: Array, readings: str, *kinds: str) -> None:
        """Stop at a text that could be of either kind."""
        fixes = " or ".join(f"kinds={{{self.name!r}: {kind!r}}}" for kind in kinds)
        self.refuse(chosen, f"which could be {readings}. Pass {fixes}.")

    def refuse_strays(self, chosen: Array, kind: str) -> None:
        """Stop at a text that is not of the column's kind."""
        self.refuse(
            chosen,
            f"which is not a {kind}. Correct it; or, if it marks a gap, list it in missing=[...]; "
            f"or, if the column does not hold {kind}s, pass kinds={{{self.name!r}: 'category'}}.",
        )


def _shapes(texts: Array) -> tuple[Array, Array]:
    """Each text's place among the different shapes, and those shapes."""
    joined = "\0".join(texts.tolist()).translate(SHAPE) + "\0"
    first = joined[: joined.index("\0") + 1]
    if len(joined) == len(first) * len(texts) and joined == first * len(texts):  # as is common
        return np.zeros(len(texts), int), objects([first[:-1]])
    return pd.factorize(objects(joined.split("\0"))[: len(texts)])


def objects(items: Iterable[object]) -> Array:
    """An array that holds the items themselves."""
    return np.fromiter(items, object)


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few items, for a message.

    >>> some(range(9), 3)
    '0, 1, 2 and 6 more'
    """
    items = list(items)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more
