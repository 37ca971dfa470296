"""What a language model computes on a text, and a recording of it for use without the weights."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.links import softmax
from logreg_lib.transformer.language_model import LanguageModel

FOLDER = Path(__file__).with_name("distilgpt2")
TRACES, PASSAGES = FOLDER / "traces.npz", FOLDER / "passages.npz"
SENTENCES, EMBEDDINGS = FOLDER / "sentences.npz", FOLDER / "embeddings.npz"
REFERENCE = FOLDER / "reference.json"
LOGIT_STEP = 1 / 64  # recorded logits are rounded to multiples of this
FEATURE_STEP = 1 / 3  # and tables of features to this many of their column's standard deviations
TOP = 8


@dataclass(frozen=True, eq=False)
class Trace:
    """A model's prediction of a text's last token, from the tokens before it.

    Arrays with a row for each layer start at the embedding, and end with the model's real output.
    """

    tokens: Array  # (T,) the text, piece by piece
    ids: Array  # (T,) the last is the label, which the model has not read
    features: Array  # (width,) what the head is given
    logits: Array  # (V,) what it answers
    top_weights: Array  # (width, TOP) its weights for the tokens in top_ids[-1]
    top_ids: Array  # (layers + 1, TOP) the likeliest tokens, if the head read each layer
    top_tokens: Array  # (layers + 1, TOP) their text
    top_p: Array  # (layers + 1, TOP) their probabilities
    label_p: Array  # (layers + 1,) the label's probability


def trace(model: LanguageModel, text: str) -> Trace:
    """Hold back the last token of `text`, and note how `model` predicts it."""
    ids = model.tokeniser.encode(text)
    if len(ids) < 2:
        raise ValueError(
            f"{text!r} is too short. A trace needs two tokens, one to read and one to predict, "
            f"and this has {len(ids)}."
        )
    spell = np.vectorize(lambda i: model.tokeniser.decode([i]))
    Z = model.read_out(model.hidden_states(ids[:-1])[:, -1])
    P, top_ids = softmax(Z), np.argsort(-Z)[:, :TOP]
    return Trace(
        tokens=spell(ids),
        ids=ids,
        features=model.features(ids[:-1])[-1],
        logits=Z[-1],
        top_weights=model.tables["tokens"][top_ids[-1]].T,
        top_ids=top_ids,
        top_tokens=spell(top_ids),
        top_p=np.take_along_axis(P, top_ids, axis=1),
        label_p=P[:, ids[-1]],
    )


def mean_features(model: LanguageModel, text: str) -> Array:
    """One row for a whole text: the head's features, averaged over its tokens."""
    return model.features(model.tokeniser.encode(text)).mean(axis=0)


def word_embedding(model: LanguageModel, word: str) -> Array:
    """A word's row in the table of tokens, after a space; or the mean of its pieces' rows."""
    return model.tables["tokens"][model.tokeniser.encode(f" {word}")].mean(axis=0)


def save_traces(traces: Sequence[Trace], file: Path = TRACES) -> None:
    """Record traces, rounding their logits to whole steps so that they compress."""
    arrays: dict[str, Any] = {"traces": len(traces)}
    for i, one in enumerate(traces):
        rounded = vars(one) | {"logits": np.rint(one.logits / LOGIT_STEP).astype(np.int16)}
        arrays |= {f"{name}_{i}": values for name, values in rounded.items()}
    np.savez_compressed(file, **arrays)


def save_features(X: Array, file: Path, **columns: Any) -> None:
    """Record a table of features, rounded to whole steps, and any `columns` as they are."""
    centre, step = X.mean(axis=0), FEATURE_STEP * X.std(axis=0)
    steps = np.rint((X - centre) / step).astype(np.int8)
    np.savez_compressed(file, centre=centre, step=step, steps=steps, **columns)


def read_features(file: Path) -> Array:
    """The table that `save_features` recorded."""
    with np.load(file) as stored:
        return stored["centre"] + stored["step"] * stored["steps"]


def recorded_traces(file: Path = TRACES) -> list[Trace]:
    """distilgpt2's `trace` of four texts, with nothing to download.

    >>> "".join(recorded_traces()[1].tokens)
    'Monday, Tuesday, Wednesday, Thursday'
    """
    with np.load(file) as stored:
        names = [field.name for field in fields(Trace)]
        parts = [{name: stored[f"{name}_{i}"] for name in names} for i in range(stored["traces"])]
    return [Trace(**p | {"logits": p["logits"] * np.float32(LOGIT_STEP)}) for p in parts]


def recorded_passages() -> Array:
    """distilgpt2's `mean_features` for each row of `datasets.austen_passages()`.

    >>> recorded_passages().shape
    (3600, 768)
    """
    return read_features(PASSAGES)


def recorded_sentences() -> tuple[list[str], Array, Array]:
    """400 made-up sentences: their text, `mean_features`, and 1 for those that make sense.

    Rows 2i and 2i + 1 are twins, with their nouns exchanged. No other row has their nouns or verb.

    >>> texts, X, sensible = recorded_sentences()
    >>> texts[:2], sensible[:2].tolist(), X.shape
    (['The chef baked the pie.', 'The pie baked the chef.'], [1, 0], (400, 768))
    """
    with np.load(SENTENCES) as stored:
        return stored["texts"].tolist(), read_features(SENTENCES), stored["sensible"].astype(int)


def recorded_embeddings() -> dict[str, Array]:
    """distilgpt2's `word_embedding` of each noun and verb in `recorded_sentences()`.

    >>> recorded_embeddings()["chef"].shape
    (768,)
    """
    with np.load(EMBEDDINGS) as stored:
        return dict(zip(stored["words"].tolist(), read_features(EMBEDDINGS)))


def recorded_reference() -> dict[str, Any]:
    """What Hugging Face's `transformers` says of distilgpt2. Our model had no part in it.

    `"top_ids"` and `"top_logits"` have a row for each recorded trace. `"tokens"` cuts some
    words up, `"merges"` lists the tokeniser's first merges, and `"source"` names the versions.

    >>> recorded_reference()["tokens"][" Bingley"]
    [' Bing', 'ley']
    """
    return json.loads(REFERENCE.read_bytes())
