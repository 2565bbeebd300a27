"""Checks on explanations: are they faithful, stable, and right where the truth is known?"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from hslib.explanations.explainer import explain, hate_probabilities, without_words
from hslib.explanations.explanation import Explanation

DELETED = (1, 2, 3, 5)
RANDOM_ORDERS = 3


def deletion_curve(model: Any, explanations: Sequence[Explanation]) -> pd.DataFrame:
    """The mean probability of hate after deleting each post's top words, or as many random ones."""
    random = np.random.RandomState(0)
    rows = []
    for explanation in explanations:
        words = explanation.weights.index.tolist()
        orders = [("random words", list(random.permutation(words))) for _ in range(RANDOM_ORDERS)]
        for kind, order in [("top words", words), *orders]:
            rows += [(kind, n, without_words(explanation.text, order[:n])) for n in (0, *DELETED)]
    trials = pd.DataFrame(rows, columns=["deleting", "words", "text"])
    trials["hate_probability"] = hate_probabilities(model, trials["text"].tolist())
    curve = trials.groupby(["deleting", "words"], as_index=False)["hate_probability"].mean()
    return curve.assign(posts=len(explanations))


def overlap(first: Sequence[str], second: Sequence[str], top: int = 3) -> float:
    """The share of one ranking's top words that are also among the other's."""
    return len({*first[:top]} & {*second[:top]}) / min(top, len(first), len(second))


def stability(model: Any, texts: Sequence[str], samples: int, seeds: int = 3) -> float:
    """How far the top three words agree between seeds, from 0 to 1."""
    overlaps = []
    for text in texts:
        runs = [explain(model, text, samples=samples, seed=seed).weights for seed in range(seeds)]
        overlaps += [overlap(a.index.tolist(), b.index.tolist()) for a, b in combinations(runs, 2)]
    return float(np.mean(overlaps))


def agreement_with(truth: Mapping[str, float], explanations: Sequence[Explanation]) -> float:
    """The mean rank correlation between lime's weights and a linear model's own."""
    pairs = [each.weights.to_frame() for each in explanations]
    pairs = [pair.assign(truth=[truth.get(word, 0.0) for word in pair.index]) for pair in pairs]
    return float(np.nanmean([pair.corr("spearman").iloc[0, 1] for pair in pairs]))
