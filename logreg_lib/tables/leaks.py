"""Find a column that gives the label away: one that predicts it almost perfectly on its own."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from logreg_lib.metrics import roc_auc
from logreg_lib.tables.columns import Column
from logreg_lib.tables.features import preprocessor

ROWS_PER_CLASS = 2000  # plenty to see a near-perfect predictor
CERTAIN = 0.99  # one class of many can be easy to tell for honest reasons, so ask more of it


def giveaways(
    X: pd.DataFrame, y: ArrayLike, columns: Iterable[Column], *, limit: float = 0.95
) -> pd.DataFrame:
    """Each used column's cross-validated `auc` on its own, highest first. Pass training rows only.

    A column is `suspect` from `limit` up. That is a question, not a verdict: would its value be
    known before the label is? With more than two classes, `auc` is the mean over the classes,
    and a column is also suspect if it singles out one of them all but perfectly.

    >>> from logreg_lib import datasets, tables
    >>> table = tables.read_table(datasets.path("penguins"), "species")
    >>> found = giveaways(table.X, table.y, table.columns)
    >>> bool(found.suspect.any())
    False
    """
    labels = pd.Series(np.unique(np.asarray(y), return_inverse=True)[1])
    if len(labels) != len(X):
        raise ValueError(f"X has {len(X)} rows but y has {len(labels)}.")
    labels = labels.sample(frac=1, random_state=0)
    labels = labels.groupby(labels).head(ROWS_PER_CLASS)
    rows = X.iloc[labels.index]
    by_class = pd.DataFrame({c.name: _aucs_alone(rows, labels, c) for c in columns if c.used})
    auc = by_class.mean()
    suspect = (auc >= limit) | (by_class.max() >= max(limit, CERTAIN))
    found = pd.DataFrame({"auc": auc, "suspect": suspect})
    return found.sort_values("auc", ascending=False, kind="stable")


def _aucs_alone(X: pd.DataFrame, y: pd.Series, column: Column) -> list[float]:
    """A small tree finds thresholds, ranges, categories, words and telling gaps alike."""
    column = replace(column, thin=True)  # it is no news here if it gives no feature
    features = preprocessor([column], min_rows=2, max_categories=200).fit_transform(X)
    tree = DecisionTreeClassifier(min_samples_leaf=2, class_weight="balanced", random_state=0)
    if column.kind == "number":
        tree.set_params(max_leaf_nodes=2 * y.nunique())
    folds = StratifiedKFold(int(np.clip(y.value_counts().min(), 2, 5)))
    P = cross_val_predict(tree, features, y, cv=folds, method="predict_proba")
    return [roc_auc(y == k, P[:, k]) for k in range(P.shape[1])]
