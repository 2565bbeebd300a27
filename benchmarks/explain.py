"""Explanations of a LaBSE classifier, against stock lime over sentence-transformers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from lime.lime_text import LimeTextExplainer

import hslib
from benchmarks.embed import stock_encoder
from benchmarks.task import Case, some_posts
from hslib.explanations.explanation import WORD

TOP = 5
Tops = list[set[str]]


def cases(large: bool) -> Iterator[Case]:
    train = some_posts("pt", 1000, "train")
    model = hslib.make_model("labse_lr").fit(train, train["label"])
    for count, samples in [(3, 500), (1, 5000), *[(10, 5000)] * large]:
        texts = some_posts("fr pt ar", count, words=8)["text"].tolist()
        stock = partial(peer, model, texts, samples)
        # Three different seeds, so that shared samples cannot flatter the agreement.
        again = partial(overlaps, stock(2)())
        mine = partial(ours, model, texts, samples)
        yield Case("explain", f"{samples} samples", count, mine, {"lime": partial(stock, 1)}, again)


def ours(model: Any, texts: list[str], samples: int) -> Callable[[], Tops]:
    hslib.explain(model, "warm up", samples=10)
    explain = partial(hslib.explain, model, samples=samples)
    return lambda: [set(explain(text).weights.abs().nlargest(TOP).index) for text in texts]


def peer(model: Any, texts: list[str], samples: int, seed: int) -> Callable[[], Tops]:
    encoder = stock_encoder()
    lime = LimeTextExplainer(split_expression=WORD.findall, random_state=seed)

    def both_classes(altered: list[str]) -> np.ndarray:
        hate = model.predictor_(encoder.encode(altered))
        return np.column_stack([1 - hate, hate])

    explain = partial(lime.explain_instance, classifier_fn=both_classes, num_samples=samples)
    return lambda: [{word for word, _ in explain(text).as_list()[:TOP]} for text in texts]


def overlaps(stock_again: Tops, mine: Tops, stock: Tops) -> str:
    shares = [
        np.mean([len(a & b) / TOP for a, b in zip(each, stock, strict=True)])
        for each in (mine, stock_again)
    ]
    return "top five words shared: {:.2f}; between two stock runs: {:.2f}".format(*shares)
