import re
from collections import Counter
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from logreg_lib import datasets, exercises, softmax

from claiming import after_cell


@after_cell("g23bpe07")
def the_tiny_merges(tiny, tiny_merges, after_merges, count_pairs):
    """Every one of the six words has an h before an e
    The first merge gives he, a, t, he, n
    t comes before "he" four times, and "he" before n three times
    """
    assert all("he" in word for word in tiny)
    assert after_merges("heathen", tiny_merges) == ("he", "a", "the", "n")
    counts = count_pairs(Counter(after_merges(word, tiny_merges[:1]) for word in tiny))
    assert counts.most_common(2) == [(("t", "he"), 4), (("he", "n"), 3)]
    sizes = [sum(len(after_merges(word, tiny_merges[:n])) for word in tiny) for n in (0, 3)]
    assert sizes == [22, 10]


@after_cell("g23bpe10")
def the_first_merges(austen_merges, reference):
    """Ten of the twelve are the same
    a context of 32 tokens held only about six words
    the gradient sign takes three
    """
    assert len(set(austen_merges) & set(map(tuple, reference["merges"]))) == 10
    novel = datasets.pride_and_prejudice()
    assert round(32 * len(novel.split()) / len(novel)) == 6 and len("∇".encode()) == 3


@after_cell("e40eb417")
def the_same_model(gpt2, model):
    r"""Only the sizes differ from the model that we trained
    it has $3 \times 768$ columns, and the MLP has $4 \times 768$ units
    The table of positions has 1,024 rows
    """
    assert gpt2 is None or gpt2.model == model
    assert [model.shapes[f"0.{part}.W1"][1] for part in ["attention", "mlp"]] == [3 * 768, 4 * 768]
    assert model.shapes["positions"][0] == 1024


@after_cell("42e1625d")
def the_head_by_hand(reference, traces, tea):
    """They agree
    Even the best score is below −50
    """
    for trace, ids, theirs in zip(traces, reference["top_ids"], reference["top_logits"]):
        assert trace.top_ids[-1].tolist() == ids
        assert np.allclose(trace.features @ trace.top_weights, theirs, rtol=0, atol=0.001)
    assert tea.logits.max() < -50


@after_cell("e7002172")
def the_favourites(traces):
    """It can continue a list of days, and it knows what tea is poured into
    it prefers London
    """
    assert [trace.top_tokens[-1, 0] for trace in traces[:4]] == [
        " good",
        " Thursday",
        " cup",
        " London",
    ]


@after_cell("e7002172")
def the_easiest_text(traces):
    """since the text sets up a pattern
    tea can also be poured into a bowl, or into a small something
    """
    assert np.argmax([trace.label_p[-1] for trace in traces[:4]]) == 1
    assert traces[2].top_tokens[-1, 1:3].tolist() == [" bowl", " small"]


@after_cell("e7002172")
def paris_and_wife(traces):
    """puts Paris fourth
    "wife" comes eighth
    """
    assert traces[3].top_tokens[-1, 3] == " Paris" and traces[0].top_tokens[-1, 7] == " wife"


@after_cell("127f3e82")
def the_gradient(Z, y, V, dW, X):
    """has already told us its gradient"""
    P, Y = softmax(Z), y[:, None] == np.arange(V)
    assert np.allclose(dW[:20], X[:, :20].T @ (P - Y) / len(y), atol=1e-5)


@after_cell("de9cecf2")
def finite_differences(measured, dW, y):
    """We check one by finite differences"""
    assert np.isclose(measured, dW[0, y[0]], atol=1e-4)


@after_cell("eb37bb0c")
def one_step(after_step, y):
    """A rate of 0.0001 is enough to make "wife" the favourite"""
    assert [after_step(i, 0.0001).argmax() == y[0] for i in range(4)] == [True, False, False, False]


@after_cell("eb37bb0c")
def a_larger_step(after_step, y):
    """At ten times that, the model pours tea into a wife"""
    assert all(after_step(i, 0.001)[y[0]] > 0.9 for i in range(4))


@after_cell("eb37bb0c")
def the_rows_are_alike(X):
    """point almost the same way, because three of the 768 features are huge
    above 30 in size, where a typical one is about 0.3
    """
    assert (abs(X[:4]) > 30).all(axis=0).sum() == 3 and round(np.median(abs(X[:4])), 1) == 0.3
    unit = X[:4] / np.linalg.norm(X[:4], axis=1, keepdims=True)
    assert (unit @ unit.T).min() > 0.95 and np.sort(unit[0] ** 2)[-3:].sum() > 0.9


@after_cell("cc5f4917")
def layer_zero(traces):
    """At layer 0 the head gives back the token that went in
    odd fragments such as "mathemat" come next
    """
    assert all(" mathemat" in trace.top_tokens[0, :5] for trace in traces[:4])
    assert all(trace.top_ids[0, 0] == trace.ids[-2] for trace in traces[:4])


@after_cell("cc5f4917")
def layer_by_layer(traces):
    """after a comma, "which" or "and"
    suggests months. In the fifth it finds Thursday
    """
    assert traces[1].top_tokens[:, 0].tolist() == [
        ",",
        " which",
        " and",
        " and",
        " August",
        " Thursday",
        " Thursday",
    ]


@after_cell("cc5f4917")
def confidence(traces):
    """is almost certain. The last block takes back half of that confidence"""
    assert traces[1].label_p[5] > 0.9 and traces[1].label_p[6] < 0.5


@after_cell("g23prb04")
def the_sentences(words, sensible):
    """We made up 200 sensible sentences, and gave each a nonsense twin by exchanging its nouns
    No noun or verb is used outside its own pair of twins
    the other 199 openings never occur in *Pride and Prejudice*
    """
    assert sensible.tolist() == [1, 0] * 200
    assert [[own[i] for i in (0, 4, 2, 3, 1)] for own in words[::2]] == words[1::2]
    assert len({word for own in words for word in own} - {"the"}) == 600
    novel = set(pairwise(re.findall("[a-z']+", datasets.pride_and_prejudice().lower())))
    assert not any((own[1], own[2]) in novel for own in words[::2])


@after_cell("g23prb09")
def pre_training_wins(trials):
    """the probe is right more than four times in five
    The nouns' embeddings get about 0.72
    the full probe's 0.82
    """
    probe, embeddings = trials["GPT-2"][-1], trials["embeddings"][-1]
    assert abs(probe.mean() - 0.82) < 0.01 and abs(embeddings.mean() - 0.72) < 0.01
    assert (probe > embeddings).sum() >= 9


@after_cell("g23prb09")
def more_labels(trials):
    """The embeddings and GPT-2, but not the counts
    The counts stay at exactly 0.5
    """
    assert (trials["counts"] == 0.5).all()
    for name in ["embeddings", "GPT-2"]:
        assert (np.diff(trials[name].mean(axis=1)) > 0.04).all()


def split_twins(seed):
    order = np.random.default_rng(seed).permutation(np.arange(400).reshape(200, 2)).ravel()
    return order[:200], order[260:]


@after_cell("g23prb09")
def no_rival_was_held_back(sentences, words, differences, sensible, trials):
    """counting our own rows cannot answer it"""
    pieces = CountVectorizer(analyzer="char_wb", ngram_range=(2, 4)).fit(sentences)
    first, second = (pieces.transform([own[i] for own in words]) for i in (1, 4))
    for table, most in [(first - second, 0.62), (differences, trials["GPT-2"][-1].mean() - 0.04)]:
        best = []  # unscaled, and with the strength that suits the test rows best
        for train, test in map(split_twins, range(10)):
            fits = [LogisticRegression(C=C).fit(table[train], sensible[train]) for C in (0.01, 1)]
            best.append(max(fit.score(table[test], sensible[test]) for fit in fits))
        assert np.mean(best) < most, best


@after_cell("g23prb09")
def nouns_times_verbs(words, embedding, differences, sensible, trials):
    """If we multiply each of their columns by each of the verb's, they overtake the probe"""
    nouns, verbs = differences.astype(float), np.array([embedding[own[2]] for own in words])
    verbs = verbs - verbs.mean(axis=0)
    # The 768² products have these inner products, and an L2 fit depends on nothing else.
    values, axes = np.linalg.eigh((nouns @ nouns.T) * (verbs @ verbs.T))
    table, right = axes * np.sqrt(np.maximum(values, 0) / values.mean()), []
    for train, test in map(split_twins, range(10)):
        fit = LogisticRegression(C=10).fit(table[train], sensible[train])
        right.append(fit.score(table[test], sensible[test]))
    assert np.mean(right) > trials["GPT-2"][-1].mean() + 0.01


@after_cell("g23prb02")
def one_feature(features, sensible):
    """0.63 ± 0.011"""
    solution = exercises.get("one_feature_accuracy")
    found = solution(features[:200], sensible[:200], features[200:], sensible[200:])
    assert abs(found - 0.63) < 0.006


@after_cell("e40eb417")
def the_hessian(V, d):
    """6 ± 0.11
    about six million gigabytes
    or about 0.3 GB
    """
    assert round(4 * (V * d) ** 2 / 1e15, 1) == 6 and round(2 * 4 * V * d / 1e9, 1) == 0.3


@after_cell("42343955")
def the_test_result(results):
    """The probe gets about five in seven
    counting words gets six in seven
    """
    assert 0.69 < results["GPT-2"].estimate < 0.74 and results["difference"].low > 0.05
    assert 0.84 < results["bag of words"].estimate < 0.88
