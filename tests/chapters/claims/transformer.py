import numpy as np
from scipy.special import softmax
from scipy.stats import norm

from logreg_lib import Objective, categorical_cross_entropy, minimize, numerical_gradient, optim
from logreg_lib.exercises.records.ch21 import my_forward
from logreg_lib.transformer import Transformer

from claiming import after_cell


@after_cell("dc41fb49")
def the_mean_forgets_the_order(embed):
    """their means are the same"""
    assert np.allclose(embed("cats by the door").mean(0), embed("cat by the doors").mean(0))


@after_cell("1ff3b86d")
def steering_the_query(keys, values, weights):
    """The nouns tie, and get nearly half of the weight each. Their numbers, 1 and −1, cancel
    Try to put the weight on "by"
    """
    assert weights.argmax() == 0
    tied = softmax(keys @ [3, 0])
    assert 0.45 < tied[0] == tied[3] < 0.5 and abs(tied @ values[:, 0]) < 1e-12
    assert softmax(keys @ [-6, -2])[1] > 0.8


@after_cell("1ff3b86d")
def by_hand():
    r"""12.7 ± 0.06
    5.1 ± 0.06
    The row (1, 1, 5, 5) has mean 3 and standard deviation 2
    the scores' gradients are 0.8 and −0.8
    typically $\sqrt{64} = 8$ times as large as one
    """
    assert round(softmax([2, 1]) @ [10, 20], 1) == 12.7
    scores = np.array([[1, 1, 0, 0], [0, 0, 1, 1]]) @ [2, 1, 1, 0] / 2
    assert round(softmax(scores) @ [4, 8], 1) == 5.1
    assert (np.mean([1, 1, 5, 5]), np.std([1, 1, 5, 5])) == (3, 2)
    slopes = numerical_gradient(lambda s: softmax(s) @ [2, -3], np.log([0.8, 0.2]))
    assert np.allclose(slopes, [0.8, -0.8])
    terms = np.random.default_rng(0).normal(size=(2, 4000, 64)).prod(axis=0)
    assert round(terms.sum(axis=1).std() / terms.std()) == 8


@after_cell("a381def9")
def the_mask(attention, Q, K):
    """The query of "the" likes late words, and would look at "door"
    The third, the fourth and the fifth.
    """
    assert (K @ Q[2]).argmax() == 3
    first = np.random.default_rng(0).normal(size=(3, 5, 2))
    second = first + (np.arange(5) == 2)[:, None]
    moved = ~np.isclose(attention(*first), attention(*second)).all(axis=1)
    assert moved.tolist() == [False, False, True, True, True]


@after_cell("ad596efe")
def two_heads(both_heads, embed, each_p):
    """a plural near place 0, and of a singular near place 3
    the subject has moved to place 1, and the head has followed it
    """
    assert both_heads(embed("cats by the door"))[3].round().tolist() == [1, 0, -1, 3]
    assert both_heads(embed("the cats by the door"))[4, :2].round().tolist() == [1, 1]
    assert [p.argmax() for p in each_p] == [1, 0, 1]


@after_cell("5adfe124")
def the_drawn_block_is_the_model(stages, tiny, params, sentences):
    """Follow our phrase through the trained block"""
    P = softmax(tiny.forward(params, sentences[0, :4])[0], axis=1)
    assert np.allclose(stages[-1][3], P) and P[3, 7] > 0.95
    assert stages[5][3].shape == (4, 24)


@after_cell("600bce6a")
def the_page_is_any_transformer(forward, gelu):
    r"""Here is the forward pass of a transformer, with nothing left out
    a smooth version of $\max(u, 0)$
    """
    model, rng = Transformer(7, context=5, width=12, layers=3, heads=4), np.random.default_rng(0)
    params, ids = rng.normal(0, 0.5, model.size), rng.integers(7, size=5)
    assert np.allclose(forward(ids, model.split(params), 3, 4), model.forward(params, ids)[0])
    u = np.linspace(-5, 5, 41)
    assert np.allclose(gelu(u), u * norm.cdf(u), atol=1e-3)


def right_answers(model, params, test):
    return model.forward(params, test[:, :9])[0][:, -1].argmax(axis=1) == test[:, 9]


@after_cell("ad596efe")
def the_rule_is_rough(both_heads, embed, Wo, verbs):
    """so you can fool it"""
    rows = embed("by the door the cats")
    assert (verbs @ (rows + both_heads(rows) @ Wo)[-1]).argmax() == 0  # "is"


@after_cell("a21trap3")
def the_puzzle(model, run, train, test, trap):
    """It has solved the puzzle
    From other starts it does as well, or nearly: now and then, one digit is never learned
    The transformer gets all of them, or nearly
    """
    assert right_answers(model, run.params, test).mean() > 0.98
    J = Objective(model, categorical_cross_entropy, train[:, :-1], train[:, 1:])
    batches = optim.Minibatches(16, epochs=1)
    fit = minimize(J, model.initial(seed=1, scale=0.1), optim.Adam(0.005), batches=batches)
    right = right_answers(model, fit.params, test)
    assert sorted(right[test[:, 8] == digit].mean() for digit in range(8))[1] > 0.9
    assert all(right_answers(model, p, trap).mean() > 0.97 for p in (run.params, fit.params))


@after_cell("6266dc43")
def silencing_a_head(learned, test):
    """Without the head that you saw pointing, it gets fewer than a quarter
    Without the other, it still gets most
    """
    first, second = (
        np.mean(
            [my_forward(line[:9], learned, 1, 2, (0, h))[-1].argmax() for line in test]
            == test[:, 9]
        )
        for h in (0, 1)
    )
    assert first < 0.25 and second > 0.6


@after_cell("a21trap3")
def the_network(by_network, network, model, test, trap):
    """it gets six times as many parameters
    So it can, nearly always
    and the network almost none
    """
    assert round(network.size / model.size) == 6
    assert np.mean(by_network(test) == test[:, 9]) > 0.95
    assert np.mean(by_network(trap) == trap[:, 9]) < 0.03


@after_cell("a21trap4")
def the_five_holes(moved):
    """so those weights never moved
    The network has learned a separate fact for each blue square
    """
    assert np.argwhere(moved == 0).tolist() == [[2, ord(vowel) - ord("a")] for vowel in "aeiou"]
    assert (moved > 0.2 * moved.max()).sum() == 8 * 26 - 5


@after_cell("2b474c60")
def the_head_points(looks, curve, test):
    """For a while nothing seems to happen. Then the loss drops
    each digit's row gathers on the letter that it names
    """
    assert min(curve[1:4]) > 3.1 and curve[7] < 0.2
    assert looks(600)[0, 8::2].argmax(axis=1).tolist() == test[0, 8::2].tolist()
