"""Suggest one of the first paper's four error types for each mistake. A reader decides."""

from typing import Any

import numpy as np
import pandas as pd
import regex
from tqdm.auto import tqdm

from hslib.explanations.explainer import MAX_CHARACTERS, MAX_WORDS, explain
from hslib.explanations.explanation import WORD
from hslib.explanations.words import word_usage
from hslib.features.sentences import embed

ERROR_TYPES = {
    "AD": "annotation dilemma",
    "CF": "confounding factor",
    "HC": "hidden context",
    "AW": "abusive word",
}
NEIGHBOURS = 5
_INCIDENTAL = regex.compile(r"[@#]\w+|rt|\d+")


def suggest_types(
    model: Any,
    posts: pd.DataFrame,
    train: pd.DataFrame,
    *,
    count: int = 12,
    samples: int = 100,
    encoder: str = "labse",
) -> pd.DataFrame:
    """Up to `count` of the model's mistakes on `posts`, each with a suggestion and its evidence."""
    lengths = posts["text"].map(WORD.findall).str.len()
    posts = posts[lengths.between(1, MAX_WORDS) & (posts["text"].str.len() <= MAX_CHARACTERS)]
    wrong = posts[model.predict(posts) != posts["label"]].sample(frac=1, random_state=0).head(count)
    similarity = embed(wrong["text"], encoder) @ embed(train["text"], encoder).T
    nearby_labels = train["label"].to_numpy()[np.argsort(-similarity)[:, :NEIGHBOURS]]
    usage = word_usage(train)
    rows = []
    mistakes = zip(wrong.itertuples(), nearby_labels, strict=True)
    for post, nearby in tqdm(mistakes, total=len(wrong), desc="mistakes", unit="post"):
        weights = explain(model, post.text, samples=samples, language=post.language).weights
        word = weights.index[-1 if post.label else 0].lower()  # the push toward the wrong answer
        share = usage["hate_share"].get(word, np.nan)
        kind, evidence = _suggestion(post.label, word, share, nearby, train["label"].mean())
        rows.append((post.post_id, post.text, post.label, word, ERROR_TYPES[kind], evidence))
    return pd.DataFrame(
        rows, columns=["post_id", "text", "label", "word", "suggestion", "evidence"]
    )


def _suggestion(
    label: int, word: str, hate_share: float, nearby: np.ndarray, prevalence: float
) -> tuple[str, str]:
    if _INCIDENTAL.fullmatch(word):
        return "CF", "the most misleading word is a mention, link, hashtag or number"
    if label == 0 and hate_share >= (1 + prevalence) / 2:
        return "AW", f"{hate_share:.0%} of training posts with this word are labelled hate"
    if (nearby != label).all():
        return "AD", f"the {len(nearby)} most similar training posts all have the other label"
    return "HC", "no single word and no similar posts account for it"
