import numpy as np

from logreg_lib import binary_cross_entropy, softmax

from claiming import after_cell


@after_cell("978432e0")
def the_loss(surprise):
    """has a loss of $J = 0.44$"""
    assert round(surprise.mean(), 2) == 0.44


@after_cell("978432e0")
def three_surprises(surprise):
    """more than half of the total comes from three of them"""
    assert np.sort(surprise)[-3:].sum() > surprise.sum() / 2


@after_cell("d0d1f4e8")
def honesty_still_pays(expected_surprise):
    """still pays 0.61 nats"""
    assert round(expected_surprise(0.3, 0.3), 2) == 0.61


@after_cell("0dda5d74")
def no_model_beats_the_truth(cross_entropy, truths, models):
    """No model beat the truth"""
    assert np.all(cross_entropy(truths, models) > cross_entropy(truths, truths))


@after_cell("00e8bd1e")
def against_the_baseline(baseline, surprise):
    """removes 28% of the baseline's surprise"""
    assert round(baseline, 2) == 0.61 and round(1 - surprise.mean() / baseline, 2) == 0.28


@after_cell("00e8bd1e")
def four_flights_at_70(y, x):
    """Four flights were launched at 70 °F and two of them were damaged"""
    assert sorted(y[x == 0]) == [0, 0, 1, 1]


@after_cell("3838b058")
def one_hot_gives_the_same_loss(cross_entropy, Y, p, surprise):
    """The cross-entropy adds over the *classes within one row*"""
    assert np.isclose(cross_entropy(Y, np.column_stack([1 - p, p])).mean(), surprise.mean())


@after_cell("1d560208")
def the_library_agrees(z, y, surprise):
    """matches our surprises"""
    assert np.allclose(binary_cross_entropy(z, y)[0], surprise)


@after_cell("d6b272c5")
def slopes_on_a_confident_mistake(LOSSES, slope):
    """its slope settles at $-1$
    at $z = -8$ its slope is $-0.0003$
    """
    assert [round(slope(loss, -8), 4) for loss in LOSSES.values()] == [-0.9997, -0.0003]


@after_cell("90635b23")
def only_cross_entropy_is_convex(each_convex, each_name):
    """$J$ is convex in all its parameters
    Squared error has shoulders
    """
    for convex, name in zip(each_convex, each_name):
        assert convex == (name == "Cross-entropy")


@after_cell("b2f73f17")
def the_library_agrees_for_many_classes(each_temperature, each_J, cross_entropy, species, Z):
    """picks out each row's own class and flips the sign"""
    J = dict(zip(each_temperature, each_J))
    assert np.isclose(J[1], cross_entropy(np.eye(3)[species], softmax(Z)).mean())


@after_cell("b2f73f17")
def the_best_temperature(each_temperature, each_J, Z, species):
    """the same 15 mistakes
    the one that we started with is the best
    """
    J = dict(zip(each_temperature, each_J))
    assert min(J, key=J.get) == 1 and np.sum(Z.argmax(axis=1) != species) == 15
