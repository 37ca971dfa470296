"""From columns of any kind to a matrix of numbers. All that it learns, it learns in `fit`."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import some
from logreg_lib.tables.columns import Column

GAP, OTHER, NOTHING = "(gap)", "(other)", "(no usable feature)"


def preprocessor(
    columns: Iterable[Column],
    *,
    min_rows: int = 10,
    max_categories: int = 30,
    max_words: int = 2000,
) -> "Preprocessor":
    """An unfitted scikit-learn transformer for a table's `columns`, to put first in a pipeline.

    It gives a DataFrame with named features, or a sparse matrix if there is a text column. Once
    it is fitted, `left_out_` names the used columns that gave no feature. Fitting warns of
    any that the table's notes did not.

    >>> from logreg_lib import datasets, tables
    >>> table = tables.read_table(datasets.path("penguins"), "species")
    >>> list(preprocessor(table.columns).fit_transform(table.X))[-2:]
    ['sex=female', 'sex=(gap)']
    """
    used = [column for column in columns if column.used]
    return Preprocessor(used, min_rows, max_categories, max_words)


class Preprocessor(TransformerMixin, BaseEstimator):
    """Scaled numbers, indicators and TF-IDF, less any feature that is constant or a copy.

    No indicator rests on fewer than `min_rows` rows: it would fit them perfectly.
    """

    def __init__(
        self, columns: list[Column], min_rows: int, max_categories: int, max_words: int
    ) -> None:
        self.columns = columns
        self.min_rows = min_rows
        self.max_categories = max_categories
        self.max_words = max_words

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        """Learn medians, scales, categories and words from the training rows."""
        numbers, categories = self._parts(X)
        median = SimpleImputer(strategy="median", keep_empty_features=True)
        self.scaler_ = make_pipeline(median, StandardScaler()).fit(numbers.to_numpy())
        self.levels_ = {part: self._levels(values) for part, values in categories.items()}
        self.words_ = {}
        for name in (column.name for column in self.columns if column.kind == "text"):
            with suppress(ValueError):  # it has no words
                words = TfidfVectorizer(max_features=self.max_words, sublinear_tf=True)
                self.words_[name] = words.fit(X[name].dropna())
        features = self._features(X)
        scarce = ((features != 0).sum() < self.min_rows) & ~features.columns.isin(numbers.columns)
        copies = pd.Index([values.tobytes() for values in features.to_numpy().T]).duplicated()
        self.kept_ = np.flatnonzero((features.min() < features.max()) & ~scarce & ~copies)
        if not len(self.kept_) and not self.words_:
            self.kept_ = np.array([0])
        self.names_ = [name + suffix for name, suffix in features.columns[self.kept_]]
        for name, words in self.words_.items():
            self.names_ += [f"{name}: {word}" for word in words.get_feature_names_out()]
        giving = {name for name, _ in features.columns[self.kept_]} | set(self.words_)
        self.left_out_ = [column.name for column in self.columns if column.name not in giving]
        if lost := [c.name for c in self.columns if c.name not in giving and not c.thin]:
            why = "each varies in too few rows, or repeats another column"
            warnings.warn(f"No feature comes from {some(lost, 20)}: {why}.", stacklevel=2)
        return self

    def transform(self, X: pd.DataFrame) -> Any:
        """Encode rows. A category that training never saw counts as rare."""
        dense = self._features(X).to_numpy()[:, self.kept_]
        if all(column.kind != "text" for column in self.columns):
            return pd.DataFrame(dense, X.index, self.names_)
        texts = [
            words.transform(X[n].astype(object).fillna("")) for n, words in self.words_.items()
        ]
        return sparse.hstack([sparse.csr_matrix(dense), *texts], format="csr")

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The names of the features, such as `body_mass_g`, `island=Dream` and `review: awful`."""
        return np.array(self.names_, dtype=object)

    def _parts(self, X: pd.DataFrame) -> tuple[pd.DataFrame, dict[tuple[str, str], pd.Series]]:
        """Numbers and categories, each under its column's name and the suffix for its features."""
        numbers = {(NOTHING, ""): 0.0}  # a model needs a column, and on zeros learns the base rates
        categories = {}
        for name, kind in ((column.name, column.kind) for column in self.columns):
            if kind == "number":
                numbers[name, ""] = X[name].to_numpy(float)
            elif kind == "category":
                categories[name, ""] = X[name].astype(object).fillna(GAP).astype(str)
            elif kind == "date":
                when = pd.to_datetime(X[name]).dt
                numbers[name, ""] = (when.year + (when.day_of_year - 1) / 366).to_numpy()
                numbers[name, " hour"] = (when.hour + when.minute / 60).to_numpy()
                categories[name, " month"] = when.month_name()
                categories[name, " weekday"] = when.day_name()
        return pd.DataFrame(numbers, range(len(X)), dtype=float), categories

    def _levels(self, values: pd.Series) -> list[str]:
        """The common categories, commonest first, and one for all the rest."""
        counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        common = counts.index[counts >= self.min_rows][: self.max_categories]
        return list(dict.fromkeys([*common, OTHER]))

    def _features(self, X: pd.DataFrame) -> pd.DataFrame:
        numbers, categories = self._parts(X)
        blocks = [self.scaler_.transform(numbers.to_numpy()), numbers.isna().to_numpy()]
        names = [*numbers, *((name, f"{suffix}={GAP}") for name, suffix in numbers)]
        for (name, suffix), values in categories.items():
            levels = self.levels_[name, suffix]
            pooled = values.astype(object).where(values.isin(levels) | values.isna(), OTHER)
            blocks.append(pd.get_dummies(pd.Categorical(pooled, levels)).to_numpy()[:, 1:])
            names += [(name, f"{suffix}={level}") for level in levels[1:]]
        return pd.DataFrame(np.hstack(blocks), columns=pd.MultiIndex.from_tuples(names))
