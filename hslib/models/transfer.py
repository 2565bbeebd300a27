"""A first stage learnt from other languages, in which each language and class has an equal say."""

import numpy as np
import pandas as pd

from hslib.models.ridge import Recipe, fit_stage
from hslib.models.stage import Stage, Views

RECIPE = Recipe(penalty=5.0, landmarks=2048)
SAY = 3000  # what each class of each language weighs, in posts


def transfer_stage(others: pd.DataFrame, encoder: str, *, centring: bool = True) -> Stage:
    """With `centring`, replace the stage's `centre` by the target language's mean vector."""
    posts = Views.of(others["text"].tolist(), encoder, ngrams=False)
    languages = others["language"].fillna("")
    for rows in others.groupby(languages).indices.values() if centring else ():
        posts.vectors[rows] -= posts.vectors[rows].mean(axis=0)
    sizes = others.groupby([languages, "label"])["label"].transform("size").to_numpy()
    origin = np.zeros(posts.vectors.shape[1], np.float32)
    return fit_stage(posts, others["label"].to_numpy(), RECIPE, centre=origin, weights=SAY / sizes)[
        0
    ]


def mean_hate_share(others: pd.DataFrame) -> float:
    """With no label in the target language, the best guess at its share of hate."""
    return float(others.groupby("language", dropna=False)["label"].mean().mean())
