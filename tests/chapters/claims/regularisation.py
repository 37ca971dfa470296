import numpy as np

from claiming import after_cell


@after_cell("0ff334af")
def learning_from_nothing(each_training, each_validation, blunders):
    """lowers the training loss and raises the validation loss
    the blunders multiply
    """
    results = np.column_stack([each_training, each_validation])
    assert np.all(np.diff(results, axis=0) * [-1, 1] > 0) and blunders > 5


@after_cell("0b6c3fa6")
def the_library_agrees(ridge, w, b):
    """at the place that the library's `LogisticRegression(l2=0.01)` finds"""
    assert np.allclose(np.append(ridge.coef_, ridge.intercept_), np.append(w, b), atol=1e-4)


@after_cell("b8bed05c")
def the_two_curves(curves, prices):
    """The training loss rises all the way
    has a lowest point in between
    """
    assert np.all(np.diff(curves[:, 0]) > 0) and 0.01 <= prices.values[curves[:, 1].argmin()] <= 0.1


@after_cell("62a826ff")
def a_free_bias(free, y, charged):
    """expects the right number of cancers
    A penalised one expects too many
    """
    assert abs(free.mean() - y.mean()) < 1e-4 and charged.mean() > y.mean() + 0.05


@after_cell("70f61778")
def units_silence_a_feature(per_deviation, j, ridge):
    """is silenced because its numbers are small"""
    assert per_deviation[j] < ridge.coef_[0, j] / 20


@after_cell("2596278f")
def scikit_learn_agrees(ridge, theirs, y):
    r"""All 30 weights agree
    on these rows is $\lambda \approx 0.003$
    """
    assert np.allclose(ridge.coef_, theirs.coef_, atol=1e-3) and round(1 / len(y), 3) == 0.003


@after_cell("5b8f5e49")
def the_folds_disagree(strengths, l2_losses):
    """favourites run from 0.0003 to 0.01
    more than three times the easiest's
    """
    favourites, lowest = np.take(strengths, l2_losses.argmin(axis=0)), l2_losses.min(axis=0)
    assert (favourites.min(), favourites.max()) == (
        0.0003,
        0.01,
    ) and lowest.max() > 3 * lowest.min()


@after_cell("5b8f5e49")
def a_broad_bottom(opinions):
    """0.003 and 0.01 both score about 0.087"""
    assert np.allclose(opinions["mean of five"][[3, 4]], 0.087, atol=0.001)


@after_cell("1128af38")
def the_search_agrees(means, l2_losses):
    """the loop is left to `GridSearchCV`"""
    assert np.allclose(means, l2_losses.mean(axis=1), atol=1e-3)


@after_cell("f95c5a28")
def no_exact_zeros(theta):
    """Many weights are near zero, and not one is there"""
    assert np.all(theta != 0) and np.sum(abs(theta) < 0.02) > 15


@after_cell("624e12ec")
def the_soft_threshold(bottoms, vs):
    """move towards zero by $t$, and stop if you get there"""
    assert np.allclose(bottoms, np.select([vs > 1, vs < -1], [vs - 1, vs + 1], 0))


@after_cell("1e99d567")
def the_same_zeros(each_w, ours):
    """All three set the same 21 weights to exactly zero"""
    for w in each_w:
        assert np.sum(w == 0) == 21 and np.allclose(w, ours.coef_[0], atol=0.01)


@after_cell("b65df8d7")
def near_copies(marked, X, paths, features):
    """Under L2 the two near copies share the work
    the radius takes over and pushes it back to zero
    """
    twins = [features.get_loc(name) for name in marked]
    assert np.corrcoef(X[:, twins].T)[0, 1] > 0.99 and np.all(paths["l2"].coefs != 0)
    assert paths["l1"].coefs[-2, twins[1]] > 0 and not paths["l1"].coefs[:10, twins[1]].any()


@after_cell("a5fd8696")
def the_lasso_leads(strengths, best, l1_losses, l2_losses):
    """a little ahead of our L2 choice in every fold"""
    assert strengths[best] == 0.003 and np.all(l1_losses[best] < l2_losses[4])


@after_cell("6f68507d")
def the_test_result(wrong, used, test_loss, baseline):
    """gets 4 of the 114 patients wrong
    less than a sixth of the baseline's
    only 12 of the 30
    """
    assert (wrong, used) == (4, 12) and test_loss < baseline / 6
