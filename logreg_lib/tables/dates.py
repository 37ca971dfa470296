"""Dates, without guessing whether 01/02/55 is in January or February, or in which century."""

import re
from datetime import date
from functools import lru_cache

import numpy as np
import pandas as pd

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import PLAIN, Cells, objects, translated

NAMES = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
MONTH = rf"(?P<b>{NAMES})(?:r?uary|ch|il|[eyt]|ust|\w*ber)?\.?"
DAY, YEAR = r"(?P<d>00?)(?:st|nd|rd|th|\.)?", r"(?:(?P<Y>0000)|(?P<y>00))"
TIME = (
    r"(?:,?[ T](?:(?P<I>00?)(?=[0:. ]*[ap]\.?m)|(?P<H>00?)):(?P<M>00)"
    r"(?::(?P<S>00)(?:\.(?P<f>0+))?)?(?: ?[ap]\.?m\.?)? ?(?:Z|UTC|GMT)?(?P<z>[-+]00(?::?00)?)?)?"
)
LAYOUTS = [  # of shapes, in which every digit is 0. Each group is named for its letter in strptime.
    re.compile(rf"\s*(?:[a-z]+,? )?{layout}{TIME}\s*", re.IGNORECASE)
    for layout in (
        r"(?P<Y>0000)[-/.](?P<m>00?)[-/.](?P<d>00?)",
        rf"(?P<d>00?)[-/.](?P<m>00?)[-/.]{YEAR}",
        rf"{DAY}[-/ ]?{MONTH},?[-/ ]?{YEAR}",
        rf"{MONTH}[- ]{DAY},?[- ]{YEAR}",
    )
]


@lru_cache(maxsize=10_000)
def layout(shape: str) -> str:
    """The strptime format for texts of this shape, day first if in doubt, or "" for no date.

    >>> layout("0st Feb 0000"), layout("00/0/00 0:00"), layout("0000")
    ('%dst %b %Y', '%d/%m/%y %H:%M', '')
    """
    found = next(filter(None, (pattern.fullmatch(shape) for pattern in LAYOUTS)), None)
    if not found:
        return ""
    for letter in sorted(filter(found.group, found.groupdict()), key=found.start, reverse=True):
        shape = f"{shape[: found.start(letter)]}%{letter}{shape[found.end(letter) :]}"
    return shape


def to_dates(
    cells: Cells, stated: bool | None, usual: bool | None, last_year: int | None
) -> tuple[Array, bool | None]:
    """Each text's date, and whether days come first: as stated, or as shown, or as is usual."""
    day_first, month_first = np.full((2, len(cells.texts)), "NaT", "datetime64[s]")
    formats, texts = objects(map(layout, cells.shapes)), objects(translated(cells.texts, PLAIN))
    for written in set(formats) - {""}:
        own = (formats == written)[cells.shape_of]
        day_first[own], month_first[own] = _both_orders(texts[own], written)
    not_day, not_month = np.isnat(day_first), np.isnat(month_first)
    cells.refuse_strays(not_day & not_month, "date")
    if stated is not None:
        dayfirst: bool | None = stated
        wrong = not_day if stated else not_month
        cells.refuse(wrong, f"which contradicts dayfirst={stated}. Correct the one or the other.")
    elif not_day.any():
        dayfirst = False
        cells.refuse(not_month, f"day first, but {cells.first(not_day)}. Write all as 2024-01-31.")
    else:
        dayfirst = True if not_month.any() else usual
        cells.refuse(
            (day_first != month_first) & (dayfirst is None),
            "which could start with the day or the month. Pass dayfirst=True or dayfirst=False.",
        )
    if dayfirst and stated is None and usual is None:
        _refuse_year_first(cells, day_first)
    return _in_their_century(cells, day_first if dayfirst else month_first, last_year), dayfirst


def _both_orders(texts: Array, written: str) -> tuple[Array, Array]:
    """The dates if days come first, and if months do."""
    clock = np.zeros(len(texts), "timedelta64[s]")
    if not written.startswith("%Y") and (time := re.search(" %[HI].*", written)):
        # Apart from each other, days and times of day repeat, and each is parsed only once.
        spaces = time[0].count(" ")
        days = objects(text.rsplit(" ", spaces)[0] for text in texts)
        times = objects(map(str.removeprefix, texts, days))
        clock = _parse(times, time[0]) - np.datetime64("1900-01-01")
        texts, written = days, written[: time.start()]
    dates, swapped = _parse(texts, written), re.sub(r"%d(.)%m", r"%m\1%d", written)
    return dates + clock, (dates if swapped == written else _parse(texts, swapped)) + clock


def _parse(texts: Array, written: str) -> Array:
    """Times with a zone become UTC; the others stay as written."""
    iso = written.startswith("%Y")  # which is quicker to parse than to look up
    places, texts = (slice(None), texts) if iso else pd.factorize(texts)
    dates = pd.to_datetime(texts, format=written, errors="coerce", utc=True, cache=False)
    afternoon = np.timedelta64(12 if re.search(r"(?i)p\.?m", written) else 0, "h")
    return dates.tz_convert(None).to_numpy("datetime64[s]")[places] + afternoon


def _refuse_year_first(cells: Cells, dates: Array) -> None:
    """Read day first, dates such as 24-03-05 fall on a few days of the month, over many years."""
    short = cells.by_shape(lambda shape: re.search("%m.%y", layout(shape)))
    if short.any():
        when = pd.DatetimeIndex(dates[short])
        like_days = when.year.isin(range(2001, 2032)).all()
        cells.refuse(
            short & like_days & (np.ptp(when.year) > 2 * np.ptp(when.day) + 5),
            "which could start with the year. Write years in full, or pass dayfirst=True.",
        )


def _in_their_century(cells: Cells, dates: Array, last_year: int | None) -> Array:
    """A year of two digits is the latest that ends in them, up to `last_year`.

    strptime reads 69 to 99 as 19xx and the rest as 20xx, which is safe until that is the future.
    """
    short = cells.by_shape(lambda shape: "%y" in layout(shape))
    years = dates.astype("datetime64[Y]").astype(int) + 1970
    if last_year is None:
        cells.refuse(
            short & (years > date.today().year),
            "which could be in the last century or in the future. Say how late the column can "
            f"go: last_year={{{cells.name!r}: {date.today().year}}} if all its dates are past.",
        )
        return dates
    months = dates.astype("datetime64[M]")
    return months + short * ((last_year - years) // 100) * 1200 + (dates - months)
