"""Scoring posts, against a batched transformers pipeline on mBERT."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import hslib
from benchmarks.task import Case, some_posts
from hslib.features import ngrams, pretrained


def cases(large: bool) -> Iterator[Case]:
    for count in (1, 320, *[2000] * large):
        texts = some_posts("ar en de id it pl pt es fr", count)["raw_text"].tolist()
        peers = {"transformers pipeline": partial(peer, texts)}
        for task, fast in [("score", False), ("score_fast", True)]:
            yield Case(task, "nine languages", count, partial(ours, texts, fast), peers, answered)


def ours(texts: list[str], fast: bool) -> Callable[[], Any]:
    hslib.score(["warm up"], fast=fast)

    def work() -> Any:
        ngrams._counts.cache_clear()
        return hslib.score(texts, fast=fast)

    return work


def peer(texts: list[str]) -> Callable[[], Any]:
    from transformers import pipeline

    # Its head is untrained, which costs the same time as a trained one.
    classify = pipeline("text-classification", str(pretrained.model_folder(pretrained.MBERT)))
    classify(["warm up"])
    return partial(classify, texts, batch_size=8, truncation=True, max_length=256)


def answered(first: Any, second: Any) -> str:
    return f"other models, so not compared; {len(first)} and {len(second)} answers"
