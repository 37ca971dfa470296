"""Dates, without guessing whether 01/02/55 is in January or February, or in which century."""

import re
from collections import defaultdict
from datetime import date
from functools import lru_cache

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import Cells

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
NAME = rf"(?P<name>{'|'.join(MONTHS)})(?:r?uary|ch|il|[eyt]|ust|\w*ber)?\.?"
DAY, YEAR = r"(?P<day>00?)(?:st|nd|rd|th|\.)?", r"(?P<year>0000|00)"
CLOCK = r"(?P<hour>00?):(?P<minute>00)(?::(?P<second>00)(?:\.0+)?)?(?: ?(?P<half>[ap])\.?m\.?)?"
ZONE = r"(?:Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?)?"
LAYOUTS = [  # of shapes, in which every digit is 0
    re.compile(rf"\s*(?:[a-z]+,? )?{layout}(?:,?[ T]{CLOCK} ?{ZONE})?\s*", re.IGNORECASE)
    for layout in (
        r"(?P<year>0000)[-/.](?P<month>00?)[-/.](?P<day>00?)",
        rf"(?P<left>00?)[-/.](?P<right>00?)[-/.]{YEAR}",  # the day and the month, in either order
        rf"{DAY}[-/ ]?{NAME},?[-/ ]?{YEAR}",
        rf"{NAME}[- ]{DAY},?[- ]{YEAR}",
    )
]
Fields = dict[str, Array]  # a number for each text, and 0 where the text has no such field


@lru_cache(maxsize=10_000)
def layout(shape: str) -> re.Match[str] | None:
    """Where a date of this shape has its fields, or None if it is no date.

    >>> layout("0st Feb 0000").span("year"), layout("0000")
    ((8, 12), None)
    """
    return next(filter(None, (pattern.fullmatch(shape) for pattern in LAYOUTS)), None)


def to_dates(
    cells: Cells, stated: bool | None, usual: bool | None, last_year: int | None
) -> tuple[Array, bool | None]:
    """Each text's date, and whether days come first: as stated, or as shown, or as is usual."""
    f = _fields(cells)
    last = last_year or 2068  # a year of two digits is the latest up to this, as in strptime
    year = np.where(f["short"], last - (last - f["year"]) % 100, f["year"])
    # A text has either a month and a day, or a left and a right number. The other two are 0.
    day_first = _calendar(year, f["month"] + f["right"], f["day"] + f["left"])
    month_first = _calendar(year, f["month"] + f["left"], f["day"] + f["right"])
    no_time = (f["hour"] > 23) | (f["minute"] > 59) | (f["second"] > 60)
    cells.refuse_strays(np.isnat(day_first) & np.isnat(month_first) | no_time, "date")
    dayfirst = _order(cells, day_first, month_first, stated, usual)
    if dayfirst and stated is None and usual is None:
        _refuse_year_first(cells, f)
    cells.refuse(
        (f["short"] > 0) & (year > date.today().year) & (last_year is None),
        "which could be in the last century or in the future. Say how late the column can "
        f"go: last_year={{{cells.name!r}: {date.today().year}}} if all its dates are past.",
    )
    minutes = 60 * f["hour"] + f["minute"] - f["east"] * (60 * f["zone_hour"] + f["zone_minute"])
    time = (60 * minutes + f["second"]).astype("timedelta64[s]")  # in UTC, if there is a zone
    return (day_first if dayfirst else month_first) + time, dayfirst


def _fields(cells: Cells) -> Fields:
    """The named groups of `LAYOUTS`, with `short` for a year of two digits, and `east` of UTC.

    Texts of one shape have each field in the same place, so they are all read at once.
    """
    fields: Fields = defaultdict(lambda: np.zeros(len(cells.texts), np.int32))
    for k, shape in enumerate(cells.shapes):
        if not (found := layout(shape)):
            continue
        own, parts = np.flatnonzero(cells.shape_of == k), found.groupdict("")
        codes = np.frombuffer("".join(cells.texts[own]).encode("utf-32-le"), np.uint32)
        digits = codes.reshape(len(own), -1).astype(np.uint8) % 16  # a digit's code ends in it
        for name in [name for name in parts if parts[name].isdigit()]:
            start, stop = found.span(name)
            fields[name][own] = digits[:, start:stop] @ 10 ** np.arange(stop - start)[::-1]
        if parts.get("name"):
            fields["month"][own] = MONTHS.index(parts["name"].lower()) + 1
        if parts["half"]:
            fields["hour"][own] = fields["hour"][own] % 12 + 12 * (parts["half"] in "pP")
        fields["east"][own] = -1 if parts["sign"] == "-" else 1
        fields["short"][own] = len(parts["year"]) == 2
    return fields


def _calendar(year: Array, month: Array, day: Array) -> Array:
    """The dates, with NaT where there is no such day."""
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days, np.datetime64("NaT", "D"))


def _order(
    cells: Cells, day_first: Array, month_first: Array, stated: bool | None, usual: bool | None
) -> bool | None:
    not_day, not_month = np.isnat(day_first), np.isnat(month_first)
    if stated is not None:
        wrong = not_day if stated else not_month
        cells.refuse(wrong, f"which contradicts dayfirst={stated}. Correct the one or the other.")
        return stated
    if not_day.any():
        cells.refuse(not_month, f"day first, but {cells.first(not_day)}. Write all as 2024-01-31.")
        return False
    if not_month.any():
        return True
    cells.refuse(
        (day_first != month_first) & (usual is None),
        "which could start with the day or the month. Pass dayfirst=True or dayfirst=False.",
    )
    return usual


def _refuse_year_first(cells: Cells, f: Fields) -> None:
    """Read day first, dates such as 24-03-05 fall on a few days of the month, over many years."""
    short = (f["short"] > 0) & (f["left"] > 0)
    days, years = f["left"][short], f["year"][short]
    if short.any() and years.min() >= 1 and years.max() <= 31:
        cells.refuse(
            short & (np.ptp(years) > 2 * np.ptp(days) + 5),
            "which could start with the year. Write years in full, or pass dayfirst=True.",
        )
