import numpy as np
from sklearn import linear_model
from sklearn.multiclass import OneVsRestClassifier

from logreg_lib import metrics

from claiming import after_cell


@after_cell("978432e0")
def the_passages(y):
    """600 passages from each novel"""
    assert np.bincount(y).tolist() == [600] * 6


@after_cell("414ab30b")
def the_table(n, d, stored):
    """twenty million entries
    the quarter of a million stored entries
    """
    assert round(n * d, -6) == 20_000_000 and round(stored, -4) == 250_000


@after_cell("8672c4e6")
def zeros_can_be_skipped(row, W):
    """A passage's score needs only the words that are in it"""
    assert np.allclose(row.data @ W[row.indices], row.toarray() @ W)


@after_cell("2d842cc5")
def ridge(d, seen, unseen):
    """over five thousand columns
    The rows are separable
    the model gets four in five
    """
    assert d > 5000 and seen == 1 and round(unseen, 1) == 0.8


@after_cell("8518862f")
def scikit_learn_agrees(theirs, X, valid, ridge):
    """gives the same probabilities"""
    assert np.allclose(theirs.predict_proba(X[valid]), ridge.predict_proba(X[valid]), atol=0.01)


@after_cell("0838b836")
def the_rule_is_rough(words, is_name):
    """it takes in "Mrs", "Tuesday" and "Oh" """
    assert {"mrs", "tuesday", "oh"} <= set(words[is_name])


@after_cell("4239cc16")
def a_dozen_words(kept, accuracy):
    """A dozen words are enough to be right more often than not"""
    assert 11 <= kept[0.05].sum() <= 13 and accuracy[0.05] > 0.5


@after_cell("4239cc16")
def the_heroines(words, kept):
    """every novel's heroine is among them"""
    assert {"emma", "fanny", "catherine", "anne", "elizabeth", "elinor"} <= set(words[kept[0.05]])


@after_cell("4239cc16")
def lasso_beats_ridge(kept, l1, accuracy, with_all_words):
    """With fewer than five hundred, the model does better"""
    assert kept[l1].sum() < 500 and accuracy[l1] > with_all_words + 0.03


@after_cell("8e91b9ee")
def without_names(stylist, nameless, valid, y):
    """Accuracy falls to about one in three"""
    assert 0.3 < stylist.score(nameless[valid], y[valid]) < 0.36


@after_cell("7f6d0f45")
def every_thing(spelling):
    """prints "every thing" as two words
    prints it as one
    """
    assert spelling.loc["Emma", "joined"] == spelling.loc["Pride and Prejudice", "apart"] == 0


@after_cell("84622147")
def a_random_split(shuffled, stylist, nameless, valid, y):
    """It gains about ten points"""
    assert 0.08 < np.mean(shuffled) - stylist.score(nameless[valid], y[valid]) < 0.13


@after_cell("65a01db4")
def the_test_result(results):
    """about six times in seven
    L1's lead over L2 holds up
    """
    assert 0.84 < results["all words, L1"].estimate < 0.88 and results["L1 minus L2"].low > 0


@after_cell("65a01db4")
def the_test_result_without_names(results):
    """about one time in three, which is clearly better than guessing"""
    assert 0.25 < results["without names"].low < results["without names"].estimate < 0.36


@after_cell("20cd747b")
def heavy_penalties_give_averages(digit, learn, pixels, readers):
    """its average image minus the average of all the images"""
    Y = np.eye(10)[digit[learn]]
    contrast = (Y - Y.mean(axis=0)).T @ pixels[learn]
    assert np.corrcoef(contrast.ravel(), readers[1].coef_.ravel())[0, 1] > 0.99


@after_cell("769d4726")
def scikit_learn_divides(l2, learn, pixels, digit, check, S, totals):
    """scikit-learn divides by the total"""
    C = 1 / (l2 * len(learn))
    binary = linear_model.LogisticRegression(C=C, solver="newton-cg", tol=1e-8)
    theirs = OneVsRestClassifier(binary).fit(pixels[learn], digit[learn])
    assert np.allclose(theirs.predict_proba(pixels[check]), S / totals, atol=0.01)


@after_cell("60e4aac0")
def a_class_in_the_middle(fits):
    """says about one third everywhere
    draws the hump with three straight scores
    """
    assert np.allclose(fits[5][1][:, 1], 1 / 3, atol=0.02)
    assert fits[5][0].predict_proba([[0]])[0, 1] > 0.95


@after_cell("a0a692d5")
def softmax_against_one_vs_rest(gap, share_right, P_softmax, P_rest, digit, final):
    """Both read about 95 digits in 100, and these rows cannot tell their accuracies apart
    Softmax has the lower log loss
    """
    in_accuracy, in_loss = gap(share_right), gap(metrics.log_loss)
    assert in_accuracy.low <= 0 <= in_accuracy.high and in_loss.high < 0
    assert all(0.94 < share_right(digit[final], P) < 0.965 for P in (P_softmax, P_rest))
