"""From the label column as typed to class numbers."""

import pandas as pd

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import DASHES, Cells, TableError, key, objects, some, tidy

YES = {"1", "yes", "y", "true", "t", "+", "positive"}
NO = {"0", "no", "n", "false", "f", "-", "-1", "negative"}


def labelled(cells: Cells, gaps: frozenset[str]) -> Array:
    """The rows that hold a label. A dash is a gap, unless there is a plus to go with it."""
    return ~cells.among(gaps if cells.among({"+"}).any() else gaps | DASHES)


def read_labels(
    known: Cells, positive: object, min_rows: int, notes: list[str]
) -> tuple[pd.Series, list[str]]:
    """The class number of each labelled row that can be used, and the classes' names.

    Of two classes, the positive one is number 1. More than two are in alphabetical order.
    """
    spellings = _spellings(known)
    spelt = objects(spellings[key(text)] for text in known.texts)
    if changed := [text for text, name in zip(known.texts, spelt) if tidy(text) != name]:
        notes.append(f"Tidied the labels {some(changed)}.")
    lines = pd.Index(known.lines, name="line")
    names = pd.Series(pd.Categorical(spelt)[known.text_of], lines, name=known.name)
    if positive is None:
        names = _without_rare_classes(names, min_rows, notes)
        classes = _in_order(names)
    elif key(positive) in spellings:
        chosen = spellings[key(positive)]
        others = names[names != chosen].unique()
        classes = [others[0] if len(others) == 1 else f"not {chosen}", chosen]
        names = _without_rare_classes(
            names.map(lambda name: classes[name == chosen]), min_rows, notes
        )
    else:
        raise TableError(f"positive={positive!r} is not among the labels: {some(names.unique())}.")
    if len(classes) == 2:
        notes.append(f"The positive class is {classes[1]!r}; positive= chooses it.")
    return names.map({name: k for k, name in enumerate(classes)}).astype(int), classes


def _spellings(cells: Cells) -> dict[str, str]:
    """One spelling for each class. In a yes-or-no column, Y, yes and TRUE are the same answer."""
    spellings = cells.spellings()
    if set(spellings) <= YES | NO and not {"0", "-1"} <= set(spellings):
        for answer in (YES, NO):
            rows = {word: cells.among({word}).sum() for word in spellings if word in answer}
            spellings |= {word: spellings[max(rows, key=rows.__getitem__)] for word in rows}
    return spellings


def _without_rare_classes(names: pd.Series, min_rows: int, notes: list[str]) -> pd.Series:
    counts = names.value_counts()
    rare = names.isin(counts.index[counts < min_rows])
    if (counts >= min_rows).sum() < 2 or rare.mean() > 0.25:
        sizes = some(zip(counts.index, counts.tolist())) or "none"
        raise TableError(
            f"The label {names.name!r} needs two classes or more with {min_rows} rows each, and "
            f"most rows in such classes. Its values and their counts are {sizes}. If it is a "
            "measurement, cut it into classes; otherwise merge classes, or lower min_class_rows."
        )
    if rare.any():
        notes.append(
            f"Left out classes with fewer than {min_rows} rows, too few to learn and test: "
            f"{some(names[rare].unique())}, on lines {some(names.index[rare])}. "
            "The model will never predict them."
        )
    return names[~rare]


def _in_order(names: pd.Series) -> list[str]:
    counts = names.value_counts()
    classes = sorted(names.unique(), key=lambda name: key(name).zfill(20 * name.isdigit()))
    if len(classes) > 2:
        return classes
    if set(map(key, classes)) <= YES | NO:
        return sorted(classes, key=lambda name: key(name) in YES)
    return sorted(classes, key=lambda name: -counts[name])  # the rarer is the one looked for
