"""Decide what kind of thing each column holds."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import NUMBER_GAPS, SAMPLE, Cells, key, some
from logreg_lib.tables.dates import layout
from logreg_lib.tables.numbers import CURRENCY, SIZES, form, is_number

FEATURE_KINDS = ("number", "category", "date", "text")
KINDS = (*FEATURE_KINDS, "identifier", "ignore")
NAMED_LIKE_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^row_?names$)|[a-z]I[dD]$")
# Names of codes, and the digits that such a code has at least. "phone" might be a monthly bill.
NAMED_LIKE_CODE = {r"zip|(?<!of.)code": 3, r"(phone|mobile|fax|account|card)(.?(no|number))?": 7}
SURE_UNITS = re.compile(rf"|%|h:mm.*|{CURRENCY}|{'|'.join(SIZES)}")
MANY = 20  # fewer distinct values than this are too few to call a pattern
FEW = 5  # nothing can be learned about a category from fewer rows than this
THIN = 15  # rows enough that, after a split, the preprocessor's ten are left
# 1.2.10 could be a version. Padded, as 01.02.10, or with the year last and in full, it is a date.
VERSION = re.compile(r"\s*[1-9]\d*\.(0|[1-9]\d?)\.(0|[1-9]\d?)\s*")


@dataclass(frozen=True)
class Column:
    """What was decided about a column and why, with all it takes to read new rows alike."""

    name: str
    kind: str
    reason: str
    unit: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    spellings: dict[str, str] = field(default_factory=dict, repr=False)
    thin: bool = field(default=False, repr=False)  # so few rows differ that it may give no feature

    @property
    def used(self) -> bool:
        """Whether the model gets to see this column."""
        return self.kind in FEATURE_KINDS


def decide(filled: Cells, rows: int) -> tuple[str, str]:
    """A column's kind and the reason, from its name and from those of its `rows` with no gap."""
    n, distinct = len(filled.lines), len(set(map(key, filled.texts[: 2 * MANY])))
    if distinct == 0 or (n == rows and distinct == 1 == len(filled.spellings())):
        return "ignore", "the same in every row" if distinct else "empty"
    if NAMED_LIKE_ID.search(filled.name):
        if distinct >= MANY or distinct > n / 2:
            return "identifier", "named like an identifier"
        return "category", f"named like an identifier, with only {distinct} values"
    values = filled.take(~filled.among(NUMBER_GAPS))
    sample = values.take(np.arange(len(values.lines)) % (len(values.lines) // SAMPLE + 1) == 0)
    if _mostly(sample, dates := sample.by_shape(layout)):
        versions = all(map(VERSION.fullmatch, sample.texts[dates]))
        sample.refuse_either(dates & versions, "a date or a version", "date", "category")
        return "date", "written as dates"
    if _hold_numbers(sample) and not _hold_codes(values):
        if _count_rows(values):
            return "identifier", "numbers the rows"
        return "number", "written as numbers"
    return _kind_of_words(filled, sample, n == rows)


def _kind_of_words(filled: Cells, sample: Cells, complete: bool) -> tuple[str, str]:
    n = len(filled.lines)
    distinct = len(filled.spellings() if len(filled.texts) <= 2 * MANY else set(filled.texts))
    if distinct < MANY:
        return "category", f"{distinct} different values"
    words = np.mean([len(text.split()) for text in sample.texts[sample.text_of]])
    digits = sample.by_shape(lambda shape: 2 * shape.count("0") > len(shape))
    if distinct > n / 10 and words >= 4 and not _mostly(sample, digits):
        return "text", f"free text, about {words:.0f} words a row"
    if distinct > 0.9 * n:
        return "identifier", "nearly every row has its own value"
    if complete and max(filled.counts.values()) < FEW:
        prefixed = sample.by_shape(lambda shape: form(shape).prefixed and " " in shape)
        amounts = prefixed & _mostly(sample, prefixed)
        sample.refuse_either(amounts, "an amount or a name", "number", "ignore")
        return "identifier", f"no value is in as many as {FEW} rows"
    return "category", f"{distinct} different values"


def _mostly(cells: Cells, chosen: Array) -> bool:
    """Whether the chosen texts fill half the rows, or are most of the different texts."""
    rows, texts = chosen[cells.text_of].sum(), chosen.sum()
    return 0 < len(cells.lines) <= 2 * rows or (texts >= 3 and 2 * texts > len(chosen))


def _hold_numbers(cells: Cells) -> bool:
    """Whether this is meant as a column of numbers, even if some cells are spoilt."""
    numeric = cells.by_shape(is_number)
    if _mostly(cells, numeric & cells.by_shape(lambda s: SURE_UNITS.fullmatch(form(s).unit))):
        return True
    units = Counter(cells.by_shape(lambda shape: form(shape).unit, object)[numeric])
    shared = any(count > 1 for unit, count in units.items() if unit != "th")  # kg, but not 4th
    decimals = cells.by_shape(re.compile(r"\D{0,4}0+[.,]0+\D{0,12}").fullmatch)
    return (shared or len(cells.texts) >= MANY) and _mostly(cells, numeric | decimals)


def _hold_codes(cells: Cells) -> bool:
    """Whether the digits are names: postcodes, telephones, or more than a float can hold."""
    if any(form(s).marks and not re.fullmatch(r"\s*['+]?[0 ]+", s) for s in cells.shapes):
        return False  # a fraction, a minus or a unit
    digits = cells.by_shape(lambda shape: shape.count("0"), int)
    dialled = cells.by_shape(lambda shape: shape.startswith("+") and shape.count("0") >= 8)
    named = [n for name, n in NAMED_LIKE_CODE.items() if re.search(f"(?i)({name})$", cells.name)]
    if dialled.all() or np.median(digits) >= min(named, default=np.inf) or digits.max() > 15:
        return True
    padded = np.array([text.lstrip("' ").startswith("0") for text in cells.texts]) & (digits > 1)
    if digits[padded].max(initial=0) < 5:  # 05 beside 7; but 02134 beside 2134 is still a postcode
        uneven = padded & (digits > digits[digits > 0].min())
        cells.refuse_either(uneven, "a code or a number", "category", "number")
    return bool(padded.any())


def _count_rows(cells: Cells) -> bool:
    """Whether these are distinct whole numbers that are unnamed or nearly consecutive."""
    n, whole = len(cells.lines), all(shape.strip().isdigit() for shape in cells.shapes)
    if not (whole and len(cells.counts) == n >= MANY):
        return False
    return cells.name == "column 1" or np.ptp(cells.texts.astype(float)) < 1.25 * n


def doubts(column: Column, values: pd.Series) -> list[str]:
    """What the reader should check about a column, because the file alone cannot settle it."""
    name, found = column.name, []
    if column.kind == "identifier" and len(set(ids := values.dropna().tolist())) < len(ids):
        found.append(
            f"{name!r} is not used ({column.reason}), but it repeats. If one subject has several "
            "rows, keep them on one side of a split."
        )
    if column.spellings and all(map(str.isdigit, column.spellings)):
        found.append(f"{name!r} holds numbers but is read as categories: {column.reason}.")
    if column.thin:
        found.append(f"{name!r} has so few rows in its categories that it may give no feature.")
    if column.kind == "number" and len(known := values.to_numpy()[~np.isnan(values.to_numpy())]):
        if known.min() >= 40_000 and known.max() <= 50_000 and (known % 1 == 0).all():
            found.append(f"{name!r} may be a spreadsheet's day numbers. If so, format it as dates.")
        codes = (known == -99) | (abs(known) == 999) | (abs(known) == 9999) | (known == 99999)
        if len(far := known[codes & (abs(known) > 3 * abs(known[~codes]).max(initial=0))]):
            marks = some(f"{value:g}" for value in np.unique(far))
            found.append(f"{name!r} has far-off values. If they mark gaps, pass missing=[{marks}].")
    return found
