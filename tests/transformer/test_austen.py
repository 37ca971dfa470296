import numpy as np

from logreg_lib import categorical_cross_entropy, datasets
from logreg_lib.transformer import Characters, Transformer, load_austen, train, windows

NOVEL = datasets.pride_and_prejudice()


def test_the_shipped_model_has_the_novels_vocabulary_and_predicts_its_end():
    austen = load_austen()
    assert austen.tokeniser.characters == Characters(NOVEL).characters
    X, y = windows(austen.tokeniser.encode(NOVEL[-8000:]), 32)
    assert 1.2 < categorical_cross_entropy(austen.logits(X), y)[0].mean() < 1.5


def test_each_load_has_parameters_of_its_own():
    load_austen().params[:] = 0
    assert load_austen().params.any()


def test_the_recipe_learns_a_repeating_text_and_follows_its_seed():
    model, ids = Transformer(3, context=4, width=8, layers=1, heads=1), np.tile([0, 1, 2], 20)
    first, again, other = (train(model, ids, 60, alpha=0.03, seed=seed) for seed in (0, 0, 1))
    assert first.steps == 60 and first.values[-1] < 0.1 < first.values[0]
    assert np.array_equal(first.params, again.params)
    assert not np.array_equal(first.params, other.params)
