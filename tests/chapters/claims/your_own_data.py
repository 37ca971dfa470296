import numpy as np
from sklearn import linear_model
from sklearn.pipeline import make_pipeline

from logreg_lib import metrics

from claiming import after_cell


@after_cell("105083db")
def the_rows(table):
    """eleven birds have no result"""
    assert (len(table.y), len(table.unlabelled)) == (333, 11)


@after_cell("04865bcc")
def no_honest_column_is_suspect(suspects):
    """grows suspicious at 0.95"""
    assert not suspects


@after_cell("dbb0424c")
def the_planted_leak(caught):
    """the gaps give the game away"""
    assert caught["auc"].iloc[0] == 1


@after_cell("be02e57e")
def the_learning_curve(curves, guessing):
    """A few dozen birds already beat the baseline, and the curve is still falling"""
    assert np.all(np.diff(curves.min(axis=1)) < 0) and curves[0].min() < guessing


@after_cell("be02e57e")
def fewer_rows_want_more_penalty(curves):
    """Each halving of the rows calls for a stronger penalty"""
    assert np.all(np.diff(curves.argmin(axis=1)) > 0)


@after_cell("d4f5f597")
def nothing_to_repair(platt):
    """a slope near 1"""
    assert abs(platt.slope - 1) < 0.2


@after_cell("d65c0769")
def the_formula_stands(threshold):
    """keep the formula unless the search wins clearly"""
    assert threshold == 0.5


@after_cell("4680bc06")
def which_intervals_include_zero(wald):
    """The intervals for island, year and flipper length all include zero"""
    assert list(np.flatnonzero(wald["p_value"].iloc[1:] > 0.05)) == [2, 4, 7, 8]


@after_cell("4680bc06")
def scikit_learn_agrees(strengths, best, y_train, new_preprocessor, X_train, model):
    """scikit-learn fits the same model with
    the preprocessor can go first in any of its pipelines
    """
    C = 1 / (strengths[best] * len(y_train))
    theirs = linear_model.LogisticRegression(C=C, tol=1e-8)
    make_pipeline(new_preprocessor(), theirs).fit(X_train, y_train)
    assert np.allclose(theirs.coef_, model.coef_, atol=0.01)


@after_cell("cfa09605")
def the_accuracy(results):
    """right about 90% of the test birds, where the baseline manages half
    from 82% to 96%
    """
    assert results.loc["accuracy"].round(2).tolist() == [0.9, 0.82, 0.96, 0.5]


@after_cell("87c05a37")
def either_class(truth, p):
    """the two average precisions all but coincide"""
    areas = metrics.average_precision(truth, p), metrics.average_precision(~truth, -p)
    assert np.ptp(areas) < 0.01


@after_cell("f7617d78")
def the_cautions(new, predictions):
    """Look at line 5
    The two that were never measured
    """
    assert list(new.index[predictions["caution"] != ""]) == [5, 273]


@after_cell("f7617d78")
def the_predictions(P_new):
    """the model gives 0.84 for a male
    eight get a fairly confident answer
    """
    assert (np.sum(P_new.max(axis=1) > 0.85), P_new[0, 0].round(2)) == (8, 0.84)


@after_cell("65dd1bf8")
def a_real_gain(real):
    """Measurements can stand in for the laboratory"""
    assert real
