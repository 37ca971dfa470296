"""Numbers as people write them: 1,234.5 and 1.234,5, $12, (3), 40%, 7 kg, 15K, 9:30."""

import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import PLAIN, POINT, Cells, objects

CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₦]|USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK"
    r"|BRL|MXN|ZAR|KRW|AED|Rs\.?|kr\.?"
)
SIZES = {"k": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "b": 1e9, "bn": 1e9}
SIZES |= {"thousand": 1e3, "million": 1e6, "billion": 1e9}
# Case tells MB from Mb and MW from mW, so units must match exactly, unless they are one of these.
ANY_CASE = re.compile(
    r"(?i)(k|mn|bn)|(kg|km|cm|ml|lb|oz|ft|hr|yr|min|sec|hour|day|week|month|year|mile|thousand"
    r"|[mb]illion)s?"
)
WORD = r"[^\W\d_]{1,8}"
NUMBER = re.compile(  # it reads shapes, in which every digit is 0
    rf"\s*'?(?P<bracket>\()?[-+]?(?:(?P<money>{CURRENCY})|(?P<word>{WORD}\.?))? *(?P<late>\()?-?"
    rf"(?P<figure>(?P<digits>[.,]?0(?:[0.,'{POINT}]| (?=0))*)(?:[eE][-+]?0+)?)-? ?"
    rf"(?P<after>%|°?{WORD}(?:/\w{{1,3}})?)?? ?(?P<late_money>{CURRENCY})?"
    r"(?(bracket)\))(?(late)\))\s*"
)
NIL = re.compile(rf"\s*(?:({CURRENCY}) *-|- +({CURRENCY}))\s*")  # how accountants write $0
DIGITS = {
    ".": re.compile(rf"(0*|0{{1,3}}([, ']000|,00)*[, ']000)([.{POINT}]0*)?"),  # India: 1,00,000
    ",": re.compile(rf"(0*|0{{1,3}}([. ']000)+)([,{POINT}]0*)?"),
}
ZERO_FIRST = re.compile(r"\D*0")
CLOCK = re.compile(r"\s*0+:00(:00)?(\.0+)?\s*")
TWO_PARTS, THREE_PARTS = "h:mm or m:ss", "h:mm:ss"


class Form(NamedTuple):
    """How the numbers of one shape are written."""

    marks: str = ""  # the decimal marks with which this is a number; none if it is not one
    unit: str = ""
    figure: slice = slice(None)  # where the digits are
    factor: float = 1.0
    prefixed: bool = False  # by a word, as in "Room 12"


@lru_cache(maxsize=10_000)
def form(shape: str) -> Form:
    """Take a shape apart.

    >>> form("($0.0M)")
    Form(marks='.', unit='$', figure=slice(2, 5, None), factor=-1000000.0, prefixed=False)
    """
    if CLOCK.fullmatch(shape):
        return Form(".,", TWO_PARTS if shape.count(":") == 1 else THREE_PARTS)
    if found := NIL.fullmatch(shape):
        return Form(".,", found[1] or found[2], slice(0, 0))
    if not (found := NUMBER.fullmatch(shape)):
        return Form()
    start, stop = found.span("figure")
    factor = -1.0 if re.search(r"[-(]", shape[:start] + shape[stop:]) else 1.0
    money = (found["money"] or "") + (found["late_money"] or "")
    after = _folded(found["after"] or "")
    if money and after in SIZES:
        factor, after = factor * SIZES[after], ""
    marks = "".join(mark for mark in ".," if DIGITS[mark].fullmatch(found["digits"]))
    unit = (found["word"] or "") + money + after
    return Form(marks, unit, slice(start, stop), factor, bool(found["word"]))


def is_number(shape: str) -> bool:
    """Whether this is a number, with no word before it."""
    return bool(form(shape).marks) and not form(shape).prefixed


def _folded(unit: str) -> str:
    """KG is kg and items are item, but Mb is not MB."""
    if found := ANY_CASE.fullmatch(unit):
        return (found[1] or found[2]).lower()
    return re.sub(r"(?<=[a-z]{3})s$", "", unit)


def showing(cells: Cells, mark: str) -> Array:
    """The texts which prove that `mark` is the decimal mark."""
    needing = _needing(cells, mark)
    return needing & (mark == "." or not all(map(_lists_answers, cells.texts[needing])))


def _needing(cells: Cells, mark: str) -> Array:
    """The texts that are numbers with no other decimal mark. 0,500 is one, unlike its shape."""
    either = cells.by_shape(lambda s: form(s).marks == ".," and mark in s[form(s).figure])
    either[either] = [bool(ZERO_FIRST.match(text)) for text in cells.texts[either]]
    return either | cells.by_shape(lambda shape: form(shape).marks == mark)


def _lists_answers(text: str) -> bool:
    """Whether this could be two ticked boxes, as 1,3 could and 1,0 could not."""
    found = re.fullmatch(r"\s*([1-9]\d?),([1-9]|1\d)\s*", text)
    return found is not None and int(found[2]) != int(found[1]) < max(int(found[2]), 10)


def to_numbers(cells: Cells, mark: str | None, unit: str | None, stated: bool) -> tuple[Array, str]:
    """Each text's value, and the column's unit: `unit` if it is known, or `stated` by the user."""
    cells.refuse_strays(cells.by_shape(lambda shape: not form(shape).marks), "number")
    units = cells.by_shape(lambda shape: form(shape).unit, object)
    present = {form(shape).unit for shape in cells.shapes}
    if present & {TWO_PARTS, THREE_PARTS}:
        return _clock_values(cells, units, unit)
    values = _figures(cells, mark)
    cells.refuse_strays(np.isinf(values), "number")
    unit = _column_unit(cells, units, values) if unit is None else unit
    unit = _folded(unit) if stated else unit
    # A bare 12 is surely 12 kg among kilograms, but among percentages it could be 12% or 1200%.
    factors = {"": 1.0} if stated or unit not in {"%", *SIZES} - {"m"} else {}
    if re.fullmatch(f"{CURRENCY}|", unit):
        factors |= {size: factor for size, factor in SIZES.items() if size != "m" or stated}
    factors[unit] = 1.0
    scale = cells.by_shape(lambda shape: factors.get(form(shape).unit, np.nan), float)
    cells.refuse(
        np.isnan(scale),
        f"but the column's unit is {unit or 'not written'}. Write every value in one unit; or say "
        f"what a bare number is in, with units={{{cells.name!r}: ...}}; or pass "
        f"kinds={{{cells.name!r}: 'category'}}.",
    )
    return values * scale / (100 if unit == "%" else 1), unit


def _figures(cells: Cells, mark: str | None) -> Array:
    """What the digits and signs say."""
    if mark is None:
        cells.refuse(
            cells.by_shape(lambda s: bool(re.search("[.,]", s[form(s).figure]))),
            "where the mark could be a decimal mark, or group thousands, or part two answers. "
            f"Pass decimal='.', decimal=',' or kinds={{{cells.name!r}: 'category'}}.",
        )
    mark = mark or "."
    cells.refuse(
        _needing(cells, "," if mark == "." else "."),
        f"but the decimal mark is {mark!r}. Correct it or decimal=; or, if the column does not "
        f"hold numbers, pass kinds={{{cells.name!r}: 'category'}}.",
    )
    if mark == "." or not len(cells.texts):
        with suppress(ValueError):  # numbers as programs write them are twice as quick to read
            return cells.texts.astype(float)
    places = cells.by_shape(lambda shape: form(shape).figure, object)
    figures = "\0".join([text[place] or "0" for text, place in zip(cells.texts, places)])
    bare = str.maketrans(mark + POINT, "..", ".,' ".replace(mark, ""))  # 1.234,5 becomes 1234.5
    values = objects(figures.translate(PLAIN).translate(bare).split("\0")).astype(float)
    return values * cells.by_shape(lambda shape: form(shape).factor, float)


def _column_unit(cells: Cells, units: Array, values: Array) -> str:
    """The usual unit. Beside bare numbers K means thousands, if their sizes bear that out."""
    if len({form(shape).unit for shape in cells.shapes}) <= 1:
        return units[0] if len(units) else ""
    bare = units == ""
    written = Counter(units[~bare])
    usual = written.most_common(1)[0][0]
    if not set(written) <= set(SIZES):
        return usual if bare.mean() <= 0.5 else ""
    sizes = [np.median(abs(values[part])) for part in (bare, ~bare) if part.any()]
    alike = len(written) == 1 and max(sizes) <= 3 * min(sizes)
    if alike and usual == "m":  # 1.8 m beside 1.7
        return "m"
    cells.refuse(
        ~bare & (alike or "m" in written),  # 300K beside 295, or 1.2m beside 950000
        f"where the letter could be a unit or a multiple. Pass units={{{cells.name!r}: "
        f"{usual!r}}} if bare numbers are in it too, or units={{{cells.name!r}: ''}} if not.",
    )
    return ""


def _clock_values(cells: Cells, units: Array, unit: str | None) -> tuple[Array, str]:
    """In the unit of the first part: 9:30 is 9.5, whether of hours or of minutes."""
    cells.refuse_strays((units != TWO_PARTS) & (units != THREE_PARTS), "time")
    unit = units[0] if unit is None else unit
    cells.refuse(
        (units != unit) & (unit not in ("h:mm", "m:ss")),
        f"but the column is written as {unit or 'numbers'}. Say what a time of two parts means: "
        f"pass units={{{cells.name!r}: 'h:mm'}} or units={{{cells.name!r}: 'm:ss'}}.",
    )
    padded = np.where(units == TWO_PARTS, cells.texts + ":0", cells.texts)
    parts = np.array(":".join(padded).translate(PLAIN).split(":"), float).reshape(-1, 3)
    cells.refuse_strays(np.maximum(parts[:, 1], parts[:, 2]) >= 60, "time")
    seconds = parts @ [3600, 60, 1]  # 59:30 was padded to 59:30:0, so its first part is worth 3600
    return seconds / np.where((units == THREE_PARTS) & (unit == "m:ss"), 60, 3600), unit
