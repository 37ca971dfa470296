"""Every row to predict is found, and is saved as it was written."""

import csv
import pickle
from datetime import datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from logreg_lib import tables
from logreg_lib.tables import TableError, saving

HEADER = ["name", "spend", "rating", "left"]
RATINGS = ["poor", "average", "good"]
KNOWN = [[f"P{i}", i * 1.25, RATINGS[i % 3], ["no", "yes"][i % 2]] for i in range(60)]
NEW = [[f"N{i}", i + 0.5, RATINGS[i % 3], None] for i in range(6)]


def write(path, rows, separator=","):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    return path


def lines(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.fixture
def table(tmp_path):
    return tables.read_table(write(tmp_path / "known.csv", [HEADER, *KNOWN]), "left")


ASIDES = [
    ["Source: our records"],
    ["Source:", "our records", None, None],
    ["* provisional figures", None, None, None],
    [None, "All figures are in pounds", None, None],
    [None, None, None, "Checked by the audit team"],
    ["Total", 2212.5, None, 30],
    [None, "Total:", None, None],
    ["Average", 37.5, None, None],
    ["Grand total", "=SUM(B2:B61)", None, None],
    ["-", "-", "-", "-"],
    ["-----", "=====", None, "-----"],
    HEADER,
]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("aside", ASIDES, ids=str)
@pytest.mark.parametrize("at", [0, 3, 6])
def test_an_aside_among_or_below_the_rows_to_predict(tmp_path, suffix, aside, at):
    rows = [*NEW[:at], aside, *NEW[at:]]
    path = write(tmp_path / f"all{suffix}", [HEADER, *KNOWN, *rows])
    table = tables.read_table(path, "left", positive="yes")
    new = table.read_new(write(tmp_path / f"new{suffix}", [HEADER, *rows]))
    assert (len(table.y), table.classes) == (60, ["no", "yes"])
    assert list(table.unlabelled.name) == list(new.name) == [row[0] for row in NEW]
    skipped = [note.split()[-1] for note in table.notes if "Skipped" in note]
    assert skipped == [f"{62 + at}.", f"{2 + at}."]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_typo_in_a_row_to_predict_stops(tmp_path, suffix):
    path = write(tmp_path / f"all{suffix}", [HEADER, *KNOWN, *NEW, ["N9", "12o", "good", None]])
    with pytest.raises(TableError, match="Line 68, column 'spend', holds '12o'"):
        tables.read_table(path, "left")


@pytest.mark.parametrize("units", [["-", "kg", "-", "-"], ["(name)", "-", "[level]", None]])
def test_a_row_of_units_is_not_predicted(table, tmp_path, units):
    path = write(tmp_path / "all.csv", [HEADER, units, *KNOWN])
    for read in (table.read_new, lambda path: tables.read_table(path, "left")):
        with pytest.raises(TableError, match="Line 2 .* row of units"):
            read(path)


@pytest.mark.parametrize("drop", [[], ["rating"]])
def test_sparse_rows_and_answers_like_totals_are_rows(tmp_path, drop):
    rows = [[None, 3, "average", None], ["Ann Lee", None, None, None], [None, 4, None, None]]
    path = write(tmp_path / "all.xlsx", [HEADER, *KNOWN, *rows])
    assert list(tables.read_table(path, "left", drop=drop).unlabelled.index) == [62, 63, 64]


def test_a_dash_in_a_file_of_one_column_is_a_gap_to_predict(tmp_path):
    path = write(tmp_path / "known.csv", [HEADER, *KNOWN])
    table = tables.read_table(path, "left", drop="rating")
    assert len(table.read_new(write(tmp_path / "new.csv", [["spend"], ["-"], [3], ["-"]]))) == 3


def test_a_lone_text_to_predict_is_no_footnote(tmp_path):
    known = [[f"parcel number {i} came late", i % 2] for i in range(60)]
    rows = [["review", "y"], *known, ["Note: it never came", None], ["Source: our inbox"]]
    assert list(tables.read_table(write(tmp_path / "t.csv", rows), "y").unlabelled.index) == [62]


THEIRS = [
    ["email", "Rating ", "account", "spend", "p", "line"],
    ["a@b.c", " GOOD", "00007919", "-4.87", "mine", "7"],
    ["", "N/A", "123456789012345678", "1,200.50", "too", "8"],
    ['say "hi"\nbye', "poor", "+447911123456", "-", "", "9"],
]


@pytest.mark.parametrize(
    "add",
    [
        lambda new, p: new.assign(p=p),
        lambda new, p: pd.concat([new, pd.DataFrame({"p": p}, new.index)], axis=1),
        lambda new, p: new.join(pd.Series(p, new.index, name="p")),
        lambda new, p: pickle.loads(pickle.dumps(new)).assign(p=p).round(3),
    ],
)
def test_the_saved_file_is_theirs_with_our_columns_after_it(table, tmp_path, add):
    new = table.read_new(write(tmp_path / "new.csv", THEIRS))
    assert list(new) == list(table.X) and new.spend.tolist()[:2] == [-4.87, 1200.5]
    where = tables.save(add(new, [0.25, 0.5, 0.75]), tmp_path / "out.csv")
    ours = [["line (added)", "p (added)"], ["2", "0.25"], ["3", "0.5"], ["4", "0.75"]]
    assert lines(where) == [theirs + added for theirs, added in zip(THEIRS, ours)]


def test_rows_can_be_sorted_and_columns_chosen_or_changed(table, tmp_path):
    new = table.read_new(write(tmp_path / "new.csv", THEIRS))
    chosen = (
        new.assign(spend=2 * new.spend)[["spend"]].dropna().sort_values("spend", ascending=False)
    )
    assert lines(tables.save(chosen, tmp_path / "out.csv")) == [
        ["spend", "line", "spend (added)"],
        ["1,200.50", "3", "2401.0"],
        ["-4.87", "2", "-9.74"],
    ]


def test_rows_that_have_lost_their_lines_are_saved_as_they_were_read(table, tmp_path):
    new = table.read_new(write(tmp_path / "new.csv", THEIRS))
    saved = pd.read_csv(tables.save(pd.concat([new, new.assign(spend=1)]), tmp_path / "out.csv"))
    np.testing.assert_array_equal(saved.spend, [-4.87, 1200.5, np.nan, 1, 1, 1])


def test_semicolons_and_decimal_commas_come_back(table, tmp_path):
    rows = [["spend", "rating"], ["-1.204,80", "good"]]
    new = table.read_new(write(tmp_path / "new.csv", rows, ";"))
    saved = lines(tables.save(new.assign(p=0.25), tmp_path / "out.csv"), ";")
    assert saved[1] == ["-1.204,80", "good", "2", "0,25"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_random_cells_come_back(table, tmp_path, seed, suffix):
    rng, letters = np.random.default_rng(seed), list("0019.,;\"' \t\néß$%<*\\")
    noise = [["".join(rng.choice(letters, rng.integers(6))) for _ in range(3)] for _ in NEW]
    rows = [["spend", "rating", "a", "b", "c"], *(["1.50", "good", *cells] for cells in noise)]
    where = tables.save(table.read_new(write(tmp_path / "new.csv", rows)), tmp_path / f"o{suffix}")
    saved = lines(where) if suffix == ".csv" else openpyxl.load_workbook(where).active.values
    assert [[cell or "" for cell in row[:5]] for row in saved] == rows


def test_a_workbooks_cells_keep_their_types_and_formats(table, tmp_path):
    extra = [7919, "7919", True, 1, datetime(1955, 3, 2), time(9, 30), timedelta(1.5), 0.07, "#N/A"]
    book = openpyxl.Workbook()
    for row in [["spend", "rating", 2024.5], *([-4.87, "good", value] for value in extra)]:
        book.active.append(row)
    book.active["C2"].number_format, book.active["C9"].number_format = "00000000", "0%"
    book.save(path := tmp_path / "new.xlsx")
    new = table.read_new(path).assign(p=0.5)
    before, after = (
        [(cell.value, cell.data_type, cell.number_format) for row in sheet["A:C"] for cell in row]
        for sheet in (
            openpyxl.load_workbook(each).active
            for each in (path, tables.save(new, tmp_path / "out.xlsx"))
        )
    )
    assert before == after
    shown = ["00007919", "7919", "True", "1", "1955-03-02", "09:30:00", "36:00:00", "7%", "#N/A"]
    assert [row[:3] for row in lines(tables.save(new, tmp_path / "out.csv"))[1:]] == [
        ["-4.87", "good", text] for text in shown
    ]


def test_text_stays_text_and_numbers_stay_as_they_are(tmp_path):
    risky, plain = (
        ["=1+1", " =A1", "@me", "-2+3", "+A1", "-A1"],
        ["-4.87", "-$5", "-", "+3%", "+33 6 42 72"],
    )
    frame = pd.DataFrame({"=name": risky + plain})
    saved = [row[0] for row in lines(tables.save(frame, tmp_path / "out.csv"))]
    assert saved == [f"'{text}" for text in ["=name", *risky]] + plain
    cells = openpyxl.load_workbook(tables.save(frame, tmp_path / "out.xlsx")).active["A"]
    assert [(c.value, c.data_type) for c in cells] == [(t, "s") for t in ["=name", *risky, *plain]]


def test_a_file_is_replaced_only_on_request(tmp_path):
    (path := tmp_path / "out.csv").write_text("mine")
    frame = pd.DataFrame({"p": [0.5]}, pd.Index(["a"], name="who"))
    with pytest.raises(FileExistsError):
        tables.save(frame, path)
    assert path.read_text() == "mine"
    assert lines(tables.save(frame, path, overwrite=True)) == [["who", "p"], ["a", "0.5"]]
    with pytest.raises(ValueError, match="not out.txt"):
        tables.save(frame, tmp_path / "out.txt")
    with pytest.raises(TableError, match="no folder"):
        tables.save(frame, tmp_path / "absent" / "out.csv")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("mishap", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_save_that_is_cut_short_leaves_the_old_file(tmp_path, monkeypatch, name, mishap):
    def cut_short(rows, doing):
        yield from rows[:2]
        raise mishap

    monkeypatch.setattr(saving, "progress", cut_short)
    (path := tmp_path / name).write_text("mine")
    with pytest.raises(type(mishap)):
        tables.save(pd.DataFrame({"p": range(9)}), path, overwrite=True)
    assert path.read_text() == "mine" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("text", ["pasted\x0btext", "x" * 40_000], ids=["control", "long"])
def test_text_that_a_workbook_cannot_hold_is_named(tmp_path, text):
    with pytest.raises(TableError, match="row 3, column 'note'.*Save a .csv"):
        tables.save(pd.DataFrame({"note": ["fine", text]}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
