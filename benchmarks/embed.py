"""LaBSE vectors, against sentence-transformers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import hslib
from benchmarks.task import Case, some_posts
from hslib.features import pretrained
from hslib.features.sentences import find_encoder


def cases(large: bool) -> Iterator[Case]:
    draws = {
        "one post": some_posts("pt", 1),
        "Latin script": some_posts("fr pt pl id", 300),
        "Arabic script": some_posts("ar", 300),
        "60 words or more": some_posts("de en", 48, words=60),
    }
    if large:
        draws["nine languages"] = some_posts("ar en de id it pl pt es fr", 10_000)
    for name, posts in draws.items():
        texts = posts["text"].tolist()
        peers = {"sentence-transformers": partial(peer, texts)}
        yield Case("embed", name, len(texts), partial(ours, texts), peers, cosines)


def ours(texts: list[str]) -> Callable[[], np.ndarray]:
    find_encoder("labse").encode(["warm up"])
    return partial(hslib.embed, texts)


def peer(texts: list[str]) -> Callable[[], np.ndarray]:
    return partial(stock_encoder().encode, texts)


def stock_encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(pretrained.model_folder(pretrained.LABSE)), device="cpu")
    model.encode(["warm up"])
    return model


def cosines(first: np.ndarray, second: np.ndarray) -> str:
    values = (first * second).sum(axis=1)
    return f"cosine: mean {values.mean():.4f}, least {values.min():.4f}"
