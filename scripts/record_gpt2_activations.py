"""Remake the activations from which chapter 23 works offline.

    python scripts/record_gpt2_activations.py traces sentences passages

Name the parts that you want. On one thread the passages take six minutes.
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import tqdm

from logreg_lib import datasets
from logreg_lib.transformer import activations, load_pretrained

TEXTS = [
    "It is a truth universally acknowledged, that a single man in possession of a good fortune, "
    "must be in want of a wife",
    "Monday, Tuesday, Wednesday, Thursday",
    "She poured the tea into a cup",
    "The Eiffel Tower is in the city of Paris",
]


def features(gpt2, texts):
    return np.array([activations.mean_features(gpt2, text) for text in tqdm(texts, unit="text")])


def record_sentences(gpt2):
    """Each line of events.txt is a subject, a verb and an object. It is written both ways round."""
    lines = Path(__file__).with_name("events.txt").read_text(encoding="utf-8").splitlines()
    texts, words = [], " ".join(lines).split()
    for subject, verb, thing in map(str.split, lines):
        texts += [f"The {subject} {verb} the {thing}.", f"The {thing} {verb} the {subject}."]
    X, sensible = features(gpt2, texts), [1, 0] * len(lines)
    activations.save_features(X, activations.SENTENCES, texts=texts, sensible=sensible)
    rows = np.array([activations.word_embedding(gpt2, word) for word in words])
    activations.save_features(rows, activations.EMBEDDINGS, words=words)


def main():
    parser = argparse.ArgumentParser(description="Remake chapter 23's recorded activations.")
    parser.add_argument("parts", nargs="+", choices=["traces", "sentences", "passages"])
    parts, gpt2 = parser.parse_args().parts, load_pretrained()
    if "traces" in parts:
        activations.save_traces([activations.trace(gpt2, text) for text in TEXTS])
    if "sentences" in parts:
        record_sentences(gpt2)
    if "passages" in parts:
        texts = datasets.columns("austen_passages")["text"]
        activations.save_features(features(gpt2, texts), activations.PASSAGES)


if __name__ == "__main__":
    main()
