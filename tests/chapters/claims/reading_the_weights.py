import numpy as np

from logreg_lib import logit

from claiming import after_cell


@after_cell("a6dced7a")
def the_odds_ratio(voters, w):
    """944 Americans
    1.12 times as high
    """
    assert (len(voters), round(w, 3), round(np.exp(w), 2)) == (944, 0.109, 1.12)


@after_cell("7ddae8c4")
def the_standard_error(C, again, model):
    """the formula beside the simulation, and beside the library's `summary`"""
    assert np.isclose(np.sqrt(C[0, 0]), np.std(again), rtol=0.1)
    assert np.isclose(np.sqrt(C[0, 0]), model.summary().loc["education", "std_err"])


@after_cell("82cf2819")
def challenger(estimate, low, damaged):
    """the estimate is 0.9996, but the interval reaches down to 0.48
    only seven damaged flights
    """
    assert (round(estimate, 4), round(low, 2), damaged.sum()) == (0.9996, 0.48, 7)


@after_cell("edb57443")
def the_narrowest_band(degrees, band):
    """The band is narrowest in the upper sixties"""
    assert degrees[np.argmin(logit(band[1]) - logit(band[0]))] in range(66, 70)


@after_cell("2d54e441")
def odds_ratios_by_counting(table, odds):
    """each odds ratio is exactly the one that you would get by counting"""
    assert np.isclose(table.loc["degree", "odds_ratio"], odds["degree"] / odds["diploma"])


@after_cell("831ce727")
def with_income(both):
    """has fallen to 1.02, and its weight's interval now includes zero"""
    assert both.loc["education", "ci_low"] < 0 < both.loc["income", "ci_low"]
    assert round(both.loc["education", "odds_ratio"], 2) == 1.02


@after_cell("bbb102c4")
def twins(clouds):
    """more than five times as uncertain
    income even gets the wrong sign
    the sum of the two is known as well as ever
    """
    assert np.all(clouds[0.99].std(axis=0) > 5 * clouds[0].std(axis=0))
    assert (
        clouds[0.99].sum(axis=1).std() < clouds[0].sum(axis=1).std()
        and clouds[0.99][:, 0].min() < 0
    )


@after_cell("10b78acf")
def stata_agrees(last):
    """They agree to the last digit shown"""
    assert np.allclose(last.iloc[:, :2], last.iloc[:, 2:], atol=1e-6)


@after_cell("b803043f")
def statsmodels_agrees(theirs, both):
    """meet such tables through statsmodels"""
    assert np.allclose(theirs.params, both["coef"]) and np.allclose(theirs.bse, both["std_err"])
