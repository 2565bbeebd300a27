"""Build the ready-made classifiers: fit on training posts, calibrate on validation posts."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from hslib import __version__, metrics
from hslib.corpora.adversarial import SETS, load_adversarial
from hslib.corpora.loading import load_posts
from hslib.corpora.sources import SOURCES
from hslib.models.calibration import platt
from hslib.models.classifier import SHIPPED, Classifier
from hslib.models.ridge import Recipe, fit_stage
from hslib.models.stage import Views

RECIPE = Recipe(penalty=1.0, landmarks=2560, ngrams=300_000, averaged=True)
THRESHOLDS = np.arange(0.2, 0.7, 0.01).round(2)


def build_ready_made(*, fast: bool) -> Path:
    posts = shipping_posts()
    train, val = (posts[posts["split"] == split] for split in ("train", "val"))
    encoder = None if fast else "labse"
    views = Views.of(train["text"].tolist(), encoder)
    centre = views.vectors.mean(axis=0)
    stage, _ = fit_stage(
        views, train["label"].to_numpy(), RECIPE, centre=centre, weights=say(train)
    )
    stage = replace(stage, ngram_weights=stage.ngram_weights.astype(np.float16))
    scores = stage.scores(Views.of(val["text"].tolist(), encoder))
    classifier = Classifier((stage,), encoder, *platt(scores, val["label"].to_numpy()), 0.5)
    hate = classifier.calibrated(scores)
    threshold = max(THRESHOLDS, key=lambda cut: _mean_macro_f1(val, hate > cut))
    facts = {"hslib": __version__, "posts": len(train), "hateful": int(train["label"].sum())}
    replace(classifier, threshold=float(threshold), facts=facts).save(SHIPPED[fast])
    return SHIPPED[fast]


def shipping_posts() -> pd.DataFrame:
    """The built-in sources, never a supplied one. `part` is a language or an adversarial set."""
    posts = pd.concat([load_posts(), load_adversarial()], ignore_index=True)
    posts = posts[posts["source"].isin([*(source.name for source in SOURCES), *SETS])]
    return posts.assign(part=posts["source"].where(posts["source"].isin(SETS), posts["language"]))


def say(posts: pd.DataFrame) -> np.ndarray:
    """Each post's weight: halfway, on a log scale, to giving each part's classes an equal say."""
    weights = posts.groupby(["part", "label"])["label"].transform("size").to_numpy() ** -0.5
    return np.asarray(weights / weights.mean())


def _mean_macro_f1(posts: pd.DataFrame, flagged: np.ndarray) -> float:
    labels, parts = posts["label"].to_numpy(), posts.groupby("part").indices.values()
    counts = [metrics.confusion(labels[rows], flagged[rows]) for rows in parts]
    return float(metrics.macro_f1(counts).mean())
