"""From many explanations to the words that a model leans on: the first paper's Tables 6 and 7."""

from collections.abc import Mapping

import pandas as pd

from hslib.explanations.explanation import WORD, Explanation, masked

TOP = 5


def word_rows(explanations: Mapping[str, Explanation]) -> pd.DataFrame:
    """A row per post id and distinct word, with its weight and its rank in that post."""
    rows = []
    for post_id, explanation in explanations.items():
        words = WORD.findall(explanation.text)
        for rank, (word, weight) in enumerate(explanation.weights.items(), start=1):
            rows.append((post_id, words.index(word), word.lower(), weight, rank))
    table = pd.DataFrame(rows, columns=["post_id", "position", "word", "weight", "rank"])
    return table.drop_duplicates(["post_id", "word"])


def word_scores(rows: pd.DataFrame, min_count: int = 1) -> pd.DataFrame:
    """Sum a word's weights where it is among a post's top five, and divide by the posts it is in.

    `post_id` and `position` point at one occurrence, so a stored table can do without the word.
    """
    top = rows.assign(total=rows["weight"].where(rows["rank"] <= TOP, 0.0))
    scores = top.groupby("word", as_index=False).agg(
        total=("total", "sum"),
        count=("total", "size"),
        post_id=("post_id", "first"),
        position=("position", "first"),
    )
    scores.insert(1, "score", scores["total"] / scores["count"])
    scores = scores[scores["count"] >= min_count]
    return scores.sort_values("score", ascending=False, kind="stable").reset_index(drop=True)


def word_usage(posts: pd.DataFrame) -> pd.DataFrame:
    """For each lower-cased word, how many of these posts hold it and their share of hate."""
    words = posts["text"].map(lambda text: list({word.lower() for word in WORD.findall(text)}))
    pairs = posts[["label"]].assign(word=words).explode("word")
    return pairs.groupby("word")["label"].agg(posts="size", hate_share="mean")


def hide_words(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(word=table["word"].map(masked))


def restore_words(table: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """Look masked words up in the corpus again."""
    texts = table["post_id"].map(posts.set_index("post_id")["text"])
    found = zip(texts, table["position"], strict=True)
    return table.assign(word=[WORD.findall(text)[at].lower() for text, at in found])
