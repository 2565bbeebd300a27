"""Spare a slow model half of its altered posts, by interpolating between the other half.

Posts that keep nearly the same words get nearly the same score. Interpolated scores are almost
free, so lime can draw more samples than were asked for, which wins back the precision.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

from hslib.explanations.explanation import WORD

DRAWS = 4  # that lime makes for each sample asked for
LEAST_SAMPLES, LEAST_PER_WORD = 500, 40  # with fewer, interpolating loses precision
MOST_SAMPLES = 10_000  # its memory grows with their square
SCORED_SHARE, SCORED_PER_WORD = 0.5, 16
BLOCK = 2048


def pays_off(text: str, samples: int) -> bool:
    words = len(set(WORD.findall(text)))
    return max(LEAST_SAMPLES, LEAST_PER_WORD * words) <= samples <= MOST_SAMPLES


def interpolated(
    score: Callable[[list[str]], np.ndarray], altered: list[str], seed: int
) -> np.ndarray:
    """A score for each of lime's altered posts, of which `score` sees only some."""
    rows, distinct = pd.factorize(np.array(altered, object))
    kept = CountVectorizer(analyzer=WORD.findall, binary=True).fit_transform(distinct).toarray()
    chosen = _worth_scoring(kept, np.bincount(rows[: len(rows) // DRAWS]), seed)
    known = score(distinct[chosen].tolist())

    # Two posts are further apart if they differ in a word that matters.
    effects = np.abs(Ridge(1e-3).fit(kept[chosen], known).coef_) + 1e-12
    places = kept * np.sqrt((1 + effects / effects.mean()) / kept.shape[1])
    curve = KernelRidge(0.01, kernel="rbf", gamma=1).fit(places[chosen], known - known.mean())
    blocks = np.array_split(places, range(BLOCK, len(places), BLOCK))
    hate = known.mean() + np.concatenate([curve.predict(block) for block in blocks])
    hate[chosen] = known
    return np.asarray(hate[rows])


def _worth_scoring(kept: np.ndarray, times_drawn: np.ndarray, seed: int) -> np.ndarray:
    """A random part of the samples asked for, favouring those that lime weighs most."""
    distance = 1 - np.sqrt(kept[: len(times_drawn)].mean(axis=1))
    chances = times_drawn * np.exp(-4 * distance**2)  # the square root of lime's weight
    count = max(SCORED_SHARE * len(chances), SCORED_PER_WORD * kept.shape[1])
    return np.random.RandomState(seed).choice(
        len(chances), min(int(count), len(chances)), replace=False, p=chances / chances.sum()
    )
