"""The weights that chapter 22 ships, against a whole new run of its recipe."""

import numpy as np
import pytest

from logreg_lib import Objective, categorical_cross_entropy, datasets
from logreg_lib.transformer import Characters, load_austen, train, windows

NOVEL = datasets.pride_and_prejudice()


def test_the_shipped_weights_are_what_the_recipe_makes():
    austen, ids = load_austen(), Characters(NOVEL).encode(NOVEL)
    cut = int(0.9 * len(ids))
    run = train(austen.model, ids[:cut], steps=5000, progress=False)
    held_out = Objective(austen.model, categorical_cross_entropy, *windows(ids[cut:][:8000], 32))
    assert held_out.at(run.params).value == pytest.approx(
        held_out.at(austen.params).value, abs=0.03
    )
    # Another processor rounds differently, and drifts. Another seed gives unrelated weights.
    tokens = austen.model.split(run.params)["tokens"], austen.tables["tokens"]
    assert np.corrcoef(*map(np.ravel, tokens))[0, 1] > 0.7
