"""Scores and their intervals. Everything follows from four counts: tn, fp, fn, tp."""

import numpy as np
from numpy.typing import ArrayLike

COUNTS = ["tn", "fp", "fn", "tp"]
RESAMPLES = 2000


def confusion(labels: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    return np.bincount(2 * np.asarray(labels, int) + np.asarray(predicted, int), minlength=4)


def macro_f1(counts: ArrayLike) -> np.ndarray:
    """The mean of both classes' F1. `counts` may hold many runs, one per row."""
    return np.asarray(_class_f1(counts).mean(axis=-1))


def weighted_f1(counts: ArrayLike) -> np.ndarray:
    """Both classes' F1, each weighted by its share of the posts."""
    counts = np.asarray(counts, float)
    support = counts[..., ::2] + counts[..., 1::2]
    return np.asarray(np.average(_class_f1(counts), weights=support, axis=-1))


def interval(counts: ArrayLike) -> tuple[float, float]:
    """A 95% bootstrap interval for macro-F1.

    Resampling test posts only moves them among the four counts, so that is drawn directly.
    Given several runs, it pools their resamples and so also covers the luck of the seed.
    """
    low, high = np.quantile(_resampled_f1(counts), [0.025, 0.975])
    return float(low), float(high)


def standard_error(counts: ArrayLike) -> float:
    """The bootstrap standard error of macro-F1."""
    return float(_resampled_f1(counts).std())


def paired_difference(
    labels: ArrayLike, first: ArrayLike, second: ArrayLike
) -> tuple[float, float, float]:
    """The macro-F1 of `first` minus that of `second`, and its 95% interval.

    Both are scored on the same resampled posts, so the luck that they share cancels out.
    """
    outcome = 4 * np.asarray(labels, int) + 2 * np.asarray(first, int) + np.asarray(second, int)
    counts = np.bincount(outcome, minlength=8)
    resampled = np.random.RandomState(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    tables = np.vstack([counts, resampled]).reshape(-1, 2, 2, 2)
    gaps = macro_f1(tables.sum(axis=3).reshape(-1, 4)) - macro_f1(tables.sum(axis=2).reshape(-1, 4))
    low, high = np.quantile(gaps[1:], [0.025, 0.975])
    return float(gaps[0]), float(low), float(high)


def _resampled_f1(counts: ArrayLike) -> np.ndarray:
    random = np.random.RandomState(0)
    runs = np.atleast_2d(np.asarray(counts, int))
    resampled = [random.multinomial(run.sum(), run / run.sum(), RESAMPLES) for run in runs]
    return macro_f1(np.concatenate(resampled))


def _class_f1(counts: ArrayLike) -> np.ndarray:
    counts = np.asarray(counts, float)
    hits = 2 * counts[..., [0, 3]]
    errors = counts[..., [1]] + counts[..., [2]]
    return np.asarray(hits / np.maximum(hits + errors, 1))
