"""A column is read when it has one reading. Otherwise the message names a fix that works."""

import re
from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from logreg_lib import tables
from logreg_lib.tables import TableError

N = 60
NEXT_YEAR = date.today().year + 1


@pytest.fixture
def read(tmp_path):
    """Read a file with these cells in column x, beside one that shows a decimal point, or none."""

    def read(cells, name="x", beside=0.25, **options):
        rows = np.arange(N)
        frame = pd.DataFrame({name: (cells * N)[:N], "z": rows % 7 * beside, "y": rows // 3 % 2})
        frame.to_csv(tmp_path / "table.csv", index=False)
        return tables.read_table(tmp_path / "table.csv", "y", **options)

    return read


def first(table, n):
    return table.X.iloc[:n, 0].tolist()


def days(*written):
    return [pd.Timestamp(text) for text in written]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.2K", "950", "15K"], [1200, 950, 15_000]),
        (["45k", "52000", "61k"], [45_000, 52_000, 61_000]),
        (["1.5M", "20K", "3bn", "7"], [1.5e6, 2e4, 3e9, 7]),
        (["$1.5m", "$950", "($20k)"], [1.5e6, 950, -2e4]),
        (["300 K", "77 K", "4.2 K"], [300, 77, 4.2]),
        (["1.8 m", "1.7", "1.65m"], [1.8, 1.7, 1.65]),
        (["3 days", "1 day", "５ days"], [3, 1, 5]),
        (["5 KG", "7 kg", "9"], [5, 7, 9]),
        (["USD 100", "USD 1,113.50", "-USD 3"], [100, 1113.5, -3]),
        (["100 EUR", "250 EUR", "EUR 7"], [100, 250, 7]),
        (["CHF 1'200.50", "CHF 3", "CHF −4"], [1200.5, 3, -4]),
        ([" $1,200.50 ", " $(75.25)", " $-   "], [1200.5, -75.25, 0]),
        (["1,00,000.5", "12,34,567", "5"], [100_000.5, 1_234_567, 5]),
        (["40%", "-2.5%", "100 %"], [0.4, -0.025, 1]),
        (["1e-3", "2.5E2", "3-"], [0.001, 250, -3]),
        (["007.50", "012.25", "100.00"], [7.5, 12.25, 100]),
        (["9:30", "14:15", "120:45"], [9.5, 14.25, 120.75]),
        (["0:45:00", "1:02:24", "26:00:00"], [0.75, 1.04, 26]),
    ],
)
def test_numbers_with_one_reading(read, cells, expected):
    assert first(read(cells), len(cells)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["25/03/23", "14/07/99"], days("2023-03-25", "1999-07-14")),
        (["1st Sept. 2024", "Monday, March 4, 2024"], days("2024-09-01", "2024-03-04")),
        (["13/01/2024 0:30 +01:00", "14/01/2024"], days("2024-01-12 23:30", "2024-01-14")),
        (["25.03.23", "4.11.24"], days("2023-03-25", "2024-11-04")),
        (["25.3.2023", "４.11.2024"], days("2023-03-25", "2024-11-04")),
        (
            ["2024/03/16 3:57:37 PM GMT+1", "2024/3/1 9:00 GMT-5"],
            days("2024-03-16 14:57:37", "2024-03-01 14:00"),
        ),
        (["25-Mar-75", "03MAY2020"], days("1975-03-25", "2020-05-03")),
        (
            ["4/13/2024 12:05 AM", "4/1/2024 1:30 pm"],
            days("2024-04-13 00:05", "2024-04-01 13:30"),
        ),
        (
            ["2024-01-05T09:30:00+01:00", "2024-01-05 09:30"],
            days("2024-01-05 08:30", "2024-01-05 09:30"),
        ),
    ],
)
def test_dates_with_one_reading(read, cells, expected):
    assert first(read(cells), len(cells)) == expected


BORN = {"last_year": {"x": 2010}}
AMOUNTS = [f"Ksh {100 + i}" for i in range(30)]


@pytest.mark.parametrize(
    ("cells", "fix", "expected"),
    [
        (["25/03/55", "13/01/05"], BORN, days("1955-03-25", "2005-01-13")),
        (["29-Feb-64", "13-Jan-75"], BORN, days("1964-02-29", "1975-01-13")),
        (["March 25, 55 9:30", "May 1, 1920"], BORN, days("1955-03-25 09:30", "1920-05-01")),
        (
            [f"25/03/{NEXT_YEAR % 100}", "13/01/70"],
            {"last_year": {"x": 2099}},
            days(f"{NEXT_YEAR}-03-25", "2070-01-13"),
        ),
        (["24-03-25", "24-11-02"], {"dayfirst": True}, days("2025-03-24", "2002-11-24")),
        (["45:30", "1:02:15"], {"units": {"x": "m:ss"}}, [45.5, 62.25]),
        (["9:30", "14:15:00"], {"units": {"x": "h:mm"}}, [9.5, 14.25]),
        (["300K", "295", "310K"], {"units": {"x": "K"}}, [300, 295, 310]),
        (["45k", "50", "60k"], {"units": {"x": ""}}, [45_000, 50, 60_000]),
        (["1.2m", "950000", "3m"], {"units": {"x": ""}}, [1.2e6, 950_000, 3e6]),
        (["5%", "7%", "9"], {"units": {"x": "%"}}, [0.05, 0.07, 0.09]),
        (["1", "1,3", "2,5"], {"kinds": {"x": "category"}}, ["1", "1,3", "2,5"]),
        (["1", "2", "3", "1,2,4"], {"kinds": {"x": "category"}}, ["1", "2", "3", "1,2,4"]),
        (["1.2.10", "1.13.12"], {"kinds": {"x": "category"}}, ["1.2.10", "1.13.12"]),
        (["2024.1.10", "2023.12.1"], {"kinds": {"x": "category"}}, ["2024.1.10", "2023.12.1"]),
        (["13.2.10", "1.3.12"], {"kinds": {"x": "date"}}, days("2010-02-13", "2012-03-01")),
        (["05", "7", "37"], {"kinds": {"x": "number"}}, [5, 7, 37]),
        (AMOUNTS, {"kinds": {"x": "number"}}, [100, 101]),
    ],
)
def test_two_readings_stop_and_the_named_option_settles_it(read, cells, fix, expected):
    with pytest.raises(TableError, match=rf"Line \d+, column 'x', holds .*{next(iter(fix))}="):
        read(cells)
    assert first(read(cells, **fix), len(expected)) == expected


@pytest.mark.parametrize("cells", [["1", "1,3", "2,5"], ["3,1", "2", "2,11"]])
def test_answers_or_decimal_commas_with_nothing_to_show_which(read, cells):
    with pytest.raises(TableError, match="two answers"):
        read(cells, beside=1)
    assert first(read(cells, beside=1, decimal=","), 3) == [
        float(cell.replace(",", ".")) for cell in cells
    ]


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["03/04/2024", "04/13/2024"], {"dayfirst": True}, "Line 3.*contradicts dayfirst=True"),
        (["13/04/2024", "03/04/2024"], {"dayfirst": False}, "Line 2.*contradicts dayfirst=False"),
        (["1,5", "2.5"], {"decimal": ",", "drop": "z"}, "Line 3.*decimal mark is ','"),
        (["10,25", "7,0"], {}, "Line 2.*decimal comma.*column 'z'"),
        (["5 kg", "7 kg"], {"units": {"x": "lb"}}, "Line 2.*unit is lb"),
        (["USD 5", "USD 6", "EUR 7"], {}, "Line 4.*unit is USD"),
        (["$5 USD", "$6 USD", "$7 CAD"], {}, "Line 4.*unit is .USD"),
        (["0,500", "1,250"], {"decimal": "."}, "Line 2.*decimal mark is '.'"),
        (["5 MW", "6 MW", "7 mW"], {}, "Line 4.*unit is MW"),
        (["6 MB", "7 MB", "5 Mb"], {}, "Line 4.*unit is MB"),
        (["6 kB/s", "7 kB/s", "5 kb/s"], {}, "Line 4.*unit is kB/s"),
        (["6 Mbps", "7 Mbps", "5 MBps"], {}, "Line 4.*unit is Mbps"),
        (["6 cal", "7 cal", "5 Cal"], {}, "Line 4.*unit is cal"),
        (["6 ms", "7 ms", "5 mS"], {}, "Line 4.*unit is ms"),
        (["2024-01-01 09:30", "2024-01-01 25:30"], {}, "Line 3.*not a date"),
        (["800m", "5k", "10k"], {}, "a unit or a multiple"),
        (["9:30", "9:75"], {}, "Line 3.*not a time"),
        (["9:30", "10:15", "8"], {}, "Line 4.*not a time"),
        (["1", "2", "1e999"], {}, "Line 4.*not a number"),
        (["1", "2"], {"units": {"w": "kg"}}, "names the column 'w'"),
    ],
)
def test_a_cell_that_contradicts_the_rest_or_an_option(read, cells, options, message):
    with pytest.raises(TableError, match=message):
        read(cells, **options)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("area", ["02134", "00501", "10001"]),
        ("area", ["02134", "2134", "10001-1234"]),
        ("area", ["01", "02", "75"]),
        ("release", ["1.20.100", "2.31.105"]),
        ("Zip Code", ["94110", "10001", "60614"]),
        ("phone", ["4155550123", "2125550188"]),
        ("contact", [f"+4479111234{i:02}" for i in range(N)]),
        ("contact", [f"+33 6 12 34 56 {i:02}" for i in range(N)]),
        ("contact", [f"020 7946 09{i:02}" for i in range(N)]),
        ("order", [str(2**53 + 1001 * i) for i in range(N)]),
        ("surname", [f"Smith{chr(97 + i % 26)}" for i in range(26)]),
    ],
)
def test_codes_are_not_numbers_and_keep_their_digits(read, name, cells):
    table = read(cells, name)
    assert table.columns[0].kind == ("category" if len(cells) < 20 else "identifier")
    assert first(table, len(cells)) == cells


@pytest.mark.parametrize("name", ["lines_of_code", "phone", "phone_calls"])
def test_a_quantity_with_a_name_like_a_code(read, name):
    assert first(read(["1200", "345", "0"], name), 3) == [1200, 345, 0]


def test_what_was_stated_holds_for_new_rows_and_what_was_inferred_gives_way(read, tmp_path):
    (new := tmp_path / "new.csv").write_text("x,z\n03/04/2024,1\n04/13/2024,refused\n")
    stated, inferred = (
        read(["13/01/2024", "01/02/2024"], dayfirst=True),
        read(["13/01/2024", "01/02/2024"]),
    )
    with pytest.raises(TableError, match="Line 3.*contradicts dayfirst=True"):
        stated.read_new(new)
    for rows in (
        stated.read_new(new, dayfirst=False, missing="refused"),
        inferred.read_new(new, missing="refused"),
    ):
        assert rows.x.tolist() == days("2024-03-04", "2024-04-13")


@pytest.mark.parametrize(
    ("training", "cell"), [(["300 K", "77 K"], "950"), (["45:10", "59:30"], "1:02:10")]
)
def test_a_new_row_cannot_change_the_scale(read, tmp_path, training, cell):
    (new := tmp_path / "new.csv").write_text(f"x,z\n{cell},1\n")
    with pytest.raises(TableError, match="Line 2, column 'x'.*units="):
        read(training).read_new(new)


@pytest.mark.parametrize("seed", range(10))
def test_random_numbers_and_dates_survive_any_spelling(read, seed):
    rng = np.random.default_rng(seed)
    amounts = (rng.normal(size=N) * 10 ** rng.uniform(0, 7, N)).round(2)
    marks = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'."]))
    pattern = rng.choice(["{}", "${}", "{} €", "GBP {}", "{} kg"])
    cells = [pattern.format(f"{amount:,.2f}".translate(marks)) for amount in amounts]
    assert first(read(cells, beside=1), N) == amounts.tolist()
    times = pd.Timestamp("1970-01-01") + pd.to_timedelta(rng.integers(0, 2e7, N), unit="min")
    layout = rng.choice(
        ["%d/%m/%y", "%m-%d-%Y", "%d.%m.%Y", "%Y/%m/%d", "%a %d %B %y", "%b %d, %Y"]
    )
    cells = list(times.strftime(layout + rng.choice([" %H:%M", " %I:%M:%S %p"])))
    assert first(read(cells), N) == list(times)


def test_a_leading_zero_shows_the_decimal_mark(read):
    assert first(read(["0,500", "1,250"], beside=1), 2) == [0.5, 1.25]


@pytest.mark.parametrize(
    "cells", [["5 kg", "7 KG"], ["$5 USD", "$6 USD"], ["1.2K", "950"], AMOUNTS]
)
def test_the_training_file_read_as_new_rows_is_the_same(read, tmp_path, cells):
    table = read(cells, kinds={"x": "number"})
    pd.testing.assert_frame_equal(table.read_new(tmp_path / "table.csv"), table.X)


def workbook(path, values, number_format=None):
    book = openpyxl.Workbook()
    book.active.append(["x", "z", "y"])
    for i in range(N):
        book.active.append([values[i % len(values)], f"{i % 7},25", i % 2 == 0])
        if number_format:
            book.active.cell(i + 2, 1).number_format = number_format
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("values", "number_format", "expected"),
    [
        ([1.234, 1e-7, "2,5", -3], None, [1.234, 1e-7, 2.5, -3]),
        ([0.07, "12,5%", 1], "0.0%", [0.07, 0.125, 1]),
        ([2134, 94110], "00000", ["02134", "94110"]),
        ([time(9, 30), time(0, 45)], None, [9.5, 0.75]),
        ([timedelta(hours=26), timedelta(minutes=45)], None, [26, 0.75]),
        (
            [date(1955, 2, 1), datetime(2055, 1, 2, 9)],
            "dd/mm/yy",
            days("1955-02-01", "2055-01-02 9:00"),
        ),
        ([True, False], None, ["True", "False"]),
        ([1, "#DIV/0!", 2], None, [1, np.nan, 2]),
    ],
)
def test_a_workbooks_typed_cells(tmp_path, values, number_format, expected):
    table = tables.read_table(workbook(tmp_path / "book.xlsx", values, number_format), "y")
    pd.testing.assert_series_equal(
        pd.Series(first(table, len(values))), pd.Series(expected), check_dtype=False
    )
    assert table.classes == ["False", "True"] and table.X.z.iloc[1] == 1.25


def test_formulas_give_their_results_and_stop_if_they_have_none(tmp_path):
    path = workbook(tmp_path / "book.xlsx", [5, "=2+2", '=""'])
    with pytest.raises(TableError, match=r"Line 3, column 'x', holds '=2\+2', a formula with no"):
        tables.read_table(path, "y")
    assert len(tables.read_table(path, "y", drop="x").y) == N
    with ZipFile(path) as old, ZipFile(worked := tmp_path / "worked.xlsx", "w") as new:
        for name in old.namelist():  # as a spreadsheet would save it
            part = re.sub(rb"(<f>2\+2</f>)<v ?/?>(</v>)?", rb"\1<v>4</v>", old.read(name))
            new.writestr(name, part.replace(b'><f>""', b' t="str"><f>""'))
    np.testing.assert_array_equal(first(tables.read_table(worked, "y"), 3), [5, 4, np.nan])
