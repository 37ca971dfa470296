"""The recording that chapter 23 works from, against the live model."""

from dataclasses import fields

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logreg_lib import datasets
from logreg_lib.transformer import activations, load_pretrained


@pytest.fixture(scope="module")
def gpt2():
    return load_pretrained("distilbert/distilgpt2")


@pytest.mark.parametrize("recorded", activations.recorded_traces(), ids=lambda t: t.tokens[-1])
def test_every_part_of_each_trace_is_the_models(gpt2, recorded):
    live = activations.trace(gpt2, "".join(recorded.tokens))
    assert_allclose(recorded.logits, gpt2.logits(recorded.ids[:-1])[-1], rtol=0, atol=0.01)
    for name in {field.name for field in fields(live)} - {"logits"}:
        ours, theirs = getattr(recorded, name), getattr(live, name)
        if ours.dtype.kind == "f":
            assert_allclose(ours, theirs, rtol=2e-3, atol=1e-3 * (name == "features"), err_msg=name)
        else:
            assert_array_equal(ours, theirs, err_msg=name)


def test_a_sample_of_passages_from_every_novel_is_the_models(gpt2):
    recorded, texts = activations.recorded_passages(), datasets.austen_passages()["text"]
    rows = np.linspace(0, len(texts) - 1, 60).astype(int)
    live = np.array([activations.mean_features(gpt2, texts[i]) for i in rows])
    steps = np.abs(live - recorded[rows]) / (activations.FEATURE_STEP * recorded.std(axis=0))
    assert steps.max() < 0.51


def test_a_sample_of_sentences_of_both_kinds_is_the_models(gpt2):
    texts, recorded, _ = activations.recorded_sentences()
    live = np.array([activations.mean_features(gpt2, text) for text in texts[::21]])
    steps = np.abs(live - recorded[::21]) / (activations.FEATURE_STEP * recorded.std(axis=0))
    assert steps.max() < 0.51


def test_each_words_embedding_is_the_models(gpt2):
    words = activations.recorded_embeddings()
    recorded = np.array(list(words.values()))
    live = np.array([activations.word_embedding(gpt2, word) for word in words])
    assert (np.abs(live - recorded) / (activations.FEATURE_STEP * live.std(axis=0))).max() < 0.51
    assert_array_equal(activations.word_embedding(gpt2, "the"), gpt2.tables["tokens"][262])
