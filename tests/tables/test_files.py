"""Files as people save them give the clean file's table, or a message that names the cause."""

import csv

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from logreg_lib import datasets, tables
from logreg_lib.tables import TableError, limits

N = 60
rng = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "customer_id": np.arange(N) * 37,
        "spend": np.where(np.arange(N) % 9 == 4, np.nan, rng.uniform(5, 5000, N).round(2)),
        "town": ["Zürich", "Bath, Avon", "Zürich"] * (N // 3),
        "joined": pd.date_range("2023-01-02", periods=N, freq="5D"),
        "left": ["no", "no", "no", "yes"] * (N // 4),
    }
)
CSV = CLEAN.to_csv(index=False)


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return path

    return write


def with_x(values, sep=","):
    column = (list(values) * N)[:N]
    return pd.DataFrame({"x": column, "town": CLEAN.town, "left": CLEAN.left}).to_csv(
        index=False, sep=sep
    )


def assert_clean(table):
    assert table.describe().kind.tolist() == ["identifier", "number", "category", "date"]
    np.testing.assert_array_equal(table.X.spend, CLEAN.spend)
    assert table.X.town.tolist() == CLEAN.town.tolist()
    assert table.X.joined.tolist() == CLEAN.joined.tolist()
    assert table.classes == ["no", "yes"] and table.y.tolist() == (CLEAN.left == "yes").tolist()


SAVED = {
    "clean": CSV,
    "semicolons": CLEAN.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y"),
    "tabs": CLEAN.to_csv(index=False, sep="\t", date_format="%m/%d/%Y", na_rep="N/A"),
    "money": CLEAN.to_csv(index=False, float_format="${:,.2f}".format, na_rep="-"),
    "month names": CLEAN.to_csv(index=False, date_format="%d %b %Y"),
    "windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "title": "Left\nWho left, and when,,,\n\n" + CSV + "Source: our books\n",
    "empty rows": CSV.replace("yes\n", "yes\n\n,,,,\n"),
    "empty columns": CSV.replace("\n", ",,\n"),
    "labels": CSV.replace("yes", " YES ", 3).replace(",no", ",N", 2).replace("left", "Left "),
    "typed": CSV.replace("Zürich", "ＺÜＲＩＣＨ.", 2).replace(".", "．", 1) + "1,2,Bern,,-\n",
    "totals": CSV + "Total,99999,,,\n",
    "spaces": CSV.replace(",", ", ").replace(",  ", ", "),
    "header again": CSV + CSV.splitlines()[0],
}


@pytest.mark.parametrize("name", SAVED)
def test_as_people_save_it(file, name):
    assert_clean(tables.read_table(file(SAVED[name]), "left"))


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
        pd.DataFrame({"About": ["this file"]}).to_excel(writer, sheet_name="Cover")
        CLEAN.to_excel(writer, sheet_name="Data", index=False, startrow=2, startcol=1)
    table = tables.read_table(path, "left")
    assert_clean(table)
    assert table.X.index[0] == 4


@pytest.mark.parametrize(
    ("text", "message", "fix", "expected"),
    [
        (with_x(["1.234", "5"], ";"), "Line 2.*'1.234'.*decimal=", {"decimal": ","}, 1234),
        (with_x(["1,234", "5"]), "Line 2.*'1,234'.*decimal=", {"decimal": "."}, 1234),
        (with_x(["1", "2", "oops"]), "Line 4.*'oops'.*missing=", {"missing": ["oops"]}, 1),
        (with_x(["1", "2", "3+"]), r"Line 4.*'3\+'.*kinds=", {"kinds": {"x": "category"}}, "1"),
        (
            with_x(["01/02/2024", "03/04/2024"]),
            "Line 2.*'01/02/2024'.*dayfirst=",
            {"dayfirst": True},
            pd.Timestamp("2024-02-01"),
        ),
    ],
)
def test_an_ambiguous_file_names_a_fix_that_works(file, text, message, fix, expected):
    with pytest.raises(TableError, match=message):
        tables.read_table(file(text), "left")
    assert tables.read_table(file(text), "left", **fix).X.x.iloc[0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_x(["1.5", "2,5"]), "Line 3.*'2,5'.*decimal mark is '.'"),
        (with_x(["5%", "7%", "9"]), "Line 4.*unit is %"),
        (with_x(["5 kg", "7 kg", "9", "3", "9 lb"]), "Line 6.*9 lb.*unit is kg"),
        (with_x(["13/01/2024", "01/13/2024"]), "Line 2.*day first.*line 3"),
        (with_x(["2024-01-01", "2024-02-30"]), "Line 3.*not a date"),
        (CSV + "1,2,5,Bern,2024-01-01,no\n", "Line 62 has 6 cells"),
        (CSV + "1,Bern,no\n", "Line 62 has 3 cells"),
        (CSV + '1,2,"Bern,2024-01-01,no\n', "Line 62.*quotation mark"),
        (CSV.replace("spend", "Town"), "two columns"),
        (CSV.replace("left", "gone"), "no column called 'left'.*'gone'"),
        (CSV.replace("yes", "no"), "two classes"),
        (CSV.splitlines()[0], "no rows"),
        ("", "empty"),
        (CSV.replace("Zü", "Z\0", 1), "NUL"),
    ],
)
def test_a_broken_file_names_the_cause(file, text, message):
    with pytest.raises(TableError, match=message):
        tables.read_table(file(text), "left")


@pytest.mark.parametrize(
    ("values", "kind", "note"),
    [(["43835", "43900"], "number", "day numbers"), (["3", "4", "-999"], "number", "'-999'")],
)
def test_doubtful_numbers_get_a_note(file, values, kind, note):
    table = tables.read_table(file(with_x(values)), "left")
    assert table.describe().kind["x"] == kind and note in " ".join(table.notes)


@pytest.mark.parametrize("names", [[str(i + 1) for i in range(N)], [f"car {i}" for i in range(N)]])
def test_row_names_as_r_writes_them(file, names):
    text = CLEAN.set_axis(names).to_csv(index_label=False, quoting=csv.QUOTE_NONNUMERIC)
    table = tables.read_table(file(text), "left")
    assert list(table.X) == ["column 1", *CLEAN.columns[:-1]] and not table.columns[0].used
    np.testing.assert_array_equal(table.X.spend, CLEAN.spend)


def test_a_last_column_with_no_name_is_not_taken_for_row_names(file):
    text = CLEAN.assign(customer_id=range(1, N + 1), note="x").to_csv(index=False)
    with pytest.raises(TableError, match="Line 2 has 6 cells"):
        tables.read_table(file(text.replace(",note", "")), "left")


def test_lines_are_counted_across_cells_that_hold_a_line_break(file):
    text = CSV.replace('"Bath, Avon"', '"Bath,\nAvon"') + "1,oops,Bern,,no\n"
    with pytest.raises(TableError, match="Line 82.*'oops'"):
        tables.read_table(file(text), "left")


@pytest.mark.parametrize("name", ["absent.csv", "absent.xlsx", "."])
def test_a_wrong_path_is_named(tmp_path, name):
    with pytest.raises(TableError, match="Cannot open .*Check the path") as caught:
        tables.read_table(tmp_path / name, "left")
    assert str(tmp_path) in str(caught.value) and isinstance(caught.value, FileNotFoundError)


def test_a_text_file_called_a_workbook(tmp_path):
    (path := tmp_path / "table.xlsx").write_text(CSV, "utf-8")
    with pytest.raises(TableError, match="Save it as .xlsx or CSV"):
        tables.read_table(path, "left")


def test_files_past_the_limits_are_refused(file, tmp_path, monkeypatch):
    CLEAN.to_excel(book := tmp_path / "book.xlsx", index=False)
    monkeypatch.setattr(limits, "MAX_CELLS", 200)
    for path in (file(CSV), book):
        with pytest.raises(TableError, match="cells or more, and the limit is 200"):
            tables.read_table(path, "left")
    monkeypatch.setattr(limits, "MAX_BYTES", book.stat().st_size)
    for path, unit in ((file(CSV * 9), "bytes"), (book, "bytes unpacked")):
        with pytest.raises(TableError, match=f"{unit} or more"):
            tables.read_table(path, "left")


def test_too_many_cells_are_refused_before_the_rows_are_read(file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 200)
    with pytest.raises(TableError, match="cells or more"):
        tables.read_table(file(CSV + '1,"unclosed'), "left")


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_older_workbooks_are_read_through_pandas(tmp_path, suffix):
    CLEAN.to_excel(book := tmp_path / "book.xlsx", index=False)
    table = tables.read_table(path := book.rename(book.with_suffix(suffix)), "left")
    assert_clean(table)  # pandas chooses its engine by the contents, so this one needs no other
    saved = pd.read_excel(tables.save(table.read_new(path), book))
    pd.testing.assert_frame_equal(saved[list(CLEAN)], pd.read_excel(path))


def test_progress_is_shown_only_on_slow_work(file, capsys, monkeypatch):
    tables.read_table(file(CSV), "left")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(limits, "PATIENCE", 0)
    tables.read_table(file(CSV), "left")
    assert "Reading" in capsys.readouterr().err


def test_a_tall_file_comes_back_exactly_and_every_row_is_checked(file):
    tall = CLEAN.sample(5000, replace=True, random_state=0).reset_index(drop=True)
    tall["spend"] = np.random.default_rng(0).normal(size=5000)
    table = tables.read_table(file(text := tall.to_csv(index=False)), "left")
    assert table.X.spend.tolist() == tall.spend.tolist()
    assert table.X.joined.tolist() == tall.joined.tolist()
    with pytest.raises(TableError, match="Line 5002.*'1O'"):
        tables.read_table(file(text + "1,1O,Bern,,no\n"), "left")


def test_another_encoding_is_asked_for(file):
    with pytest.raises(TableError, match="encoding='cp1252'"):
        tables.read_table(path := file(CSV, "cp1252"), "left")
    assert_clean(tables.read_table(path, "left", encoding="cp1252"))


def test_rare_classes_are_set_aside_and_one_class_can_face_the_rest(file):
    table = tables.read_table(file(CSV.replace("yes", "maybe", 2)), "left")
    assert len(table.y) == N - 2 and any("'maybe', on lines 5, 9" in n for n in table.notes)
    table = tables.read_table(datasets.path("penguins"), "species", positive="gentoo")
    assert (table.classes, table.y.sum()) == (["not Gentoo", "Gentoo"], 124)


def test_new_rows_keep_the_training_kinds_and_conventions(file):
    table = tables.read_table(file(SAVED["semicolons"]), "left")
    model = make_pipeline(tables.preprocessor(table.columns), LogisticRegression())
    model.fit(table.X, table.y)
    new = table.read_new(file("Joined;town;spend\n01.02.2024; zürich;1.234\n;7;\n"))
    assert new.town.tolist() == ["Zürich", "7"]
    assert (new.spend[2], new.joined[2]) == (1234, pd.Timestamp("2024-02-01"))
    assert np.isfinite(model.predict_proba(new)).all()
    empty = table.read_new(file("id,joined,town,spend\n1,,,\n"))
    assert np.isfinite(model.predict_proba(empty)).all()
    with pytest.raises(TableError, match="lack 'joined'"):
        table.read_new(file("town,spend\nBern,1\n"))


def test_features_learn_from_training_rows_and_pool_rare_categories():
    columns = [tables.Column("x", "number", ""), tables.Column("c", "category", "")]
    train = pd.DataFrame({"x": [0, 2] * 20, "c": ["a"] * 10 + ["b"] * 20 + list("cdefghijkl")})
    new = pd.DataFrame({"x": [5, np.nan, 1], "c": ["a", "never seen", "b"]})
    features = tables.preprocessor(columns).fit(train).transform(new)
    assert features.to_dict("list") == {"x": [4, 0, 0], "c=a": [1, 0, 0], "c=(other)": [0, 1, 0]}


def test_a_text_column_is_learnt_from(file):
    passages = datasets.austen_passages()[:1200:4].drop(columns="position")
    table = tables.read_table(file(passages.to_csv()), "novel")
    assert table.describe().kind.tolist() == ["identifier", "text"]
    model = make_pipeline(tables.preprocessor(table.columns), LogisticRegression())
    assert cross_val_score(model, table.X, table.y, cv=3).mean() > 0.75


def test_giveaways_by_value_by_gap_and_by_category(file):
    left = CLEAN.left == "yes"
    leaky = CLEAN.assign(
        fee=left * 9 + rng.random(N), exit=CLEAN.joined[left], why=left.map({True: "moved"})
    )
    table = tables.read_table(file(leaky.to_csv(index=False)), "left")
    found = tables.giveaways(table.X, table.y, table.columns)
    assert set(found.index[found.suspect]) == {"fee", "exit", "why"}


def test_a_leak_of_one_class_among_many_is_suspect():
    y = np.arange(200) % 5
    X = pd.DataFrame({"refund": np.where(y == 3, 1.0, np.nan), "noise": np.sin(np.arange(200))})
    found = tables.giveaways(X, y, [tables.Column(name, "number", "") for name in X])
    assert list(found.index[found.suspect]) == ["refund"]


def test_unlabelled_rows_are_kept_and_cautioned_about(file):
    table = tables.read_table(file(CSV + "1,9000,Oslo,,\n2,50,ZÜRICH,2023-02-01,NA\n"), "left")
    assert list(table.unlabelled.town) == ["Oslo", "Zürich"]
    said = tables.cautions(table.X, table.unlabelled, table.columns)
    assert list(said) == ["gap: joined; new category: town; out of range: spend", ""]


def test_a_used_column_that_gives_no_feature_is_named(file):
    rare = CLEAN.assign(vip=["yes"] * 3 + ["no"] * (N - 3), twice=2 * CLEAN.spend)
    table = tables.read_table(file(rare.to_csv(index=False)), "left")
    assert any("'vip'" in note and "no feature" in note for note in table.notes)
    with pytest.warns(UserWarning, match="No feature comes from 'twice':"):
        assert tables.preprocessor(table.columns).fit(table.X).left_out_ == ["vip", "twice"]


def test_rows_with_no_usable_feature_still_give_a_column():
    X = pd.DataFrame({"note": [None, "a", None], "town": ["x", "y", "z"]})
    for column in (tables.Column("note", "text", ""), tables.Column("town", "category", "")):
        with pytest.warns(UserWarning, match=column.name):
            assert tables.preprocessor([column]).fit_transform(X).shape == (3, 1)
