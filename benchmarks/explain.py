"""Explanations of a LaBSE classifier, against stock lime over sentence-transformers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from lime.lime_text import LimeTextExplainer

import hslib
from benchmarks.embed import stock_encoder
from benchmarks.task import Case, some_posts
from hslib.explanations.explanation import WORD
from hslib.explanations.trust import overlap

TOP = 5
Weights = list[pd.Series]  # by word, for each post


def cases(large: bool) -> Iterator[Case]:
    train = some_posts("pt", 1000, "train")
    model = hslib.make_model("labse_lr").fit(train, train["label"])
    for count, samples in [(6, 1000), *[(1, 5000)] * large]:
        texts = some_posts("fr pt ar", count, words=8)["text"].tolist()
        stock = partial(peer, model, texts, samples)
        # Three different seeds, so that shared samples cannot flatter the agreement.
        again, peers = partial(compared, stock(2)()), {"lime": partial(stock, 1)}
        for interpolate, name in [(True, "samples"), (False, "samples, all scored")]:
            mine = partial(ours, model, texts, samples, interpolate)
            yield Case("explain", f"{samples} {name}", count, mine, peers, again)


def ours(model: Any, texts: list[str], samples: int, interpolate: bool) -> Callable[[], Weights]:
    hslib.explain(model, "warm up", samples=10)
    explain = partial(hslib.explain, model, samples=samples, interpolate=interpolate)
    return lambda: [explain(text).weights for text in texts]


def peer(model: Any, texts: list[str], samples: int, seed: int) -> Callable[[], Weights]:
    encoder = stock_encoder()
    lime = LimeTextExplainer(
        split_expression=WORD.findall, feature_selection="none", random_state=seed
    )

    def both_classes(altered: list[str]) -> np.ndarray:
        hate = model.predictor_(encoder.encode(altered))
        return np.column_stack([1 - hate, hate])

    explain = partial(lime.explain_instance, classifier_fn=both_classes, num_samples=samples)
    return lambda: [pd.Series(dict(explain(text).as_list())) for text in texts]


def compared(stock_again: Weights, mine: Weights, stock: Weights) -> str:
    (shared, gap), (stock_shared, stock_gap) = (
        np.mean([_closeness(*pair) for pair in zip(each, stock, strict=True)], axis=0)
        for each in (mine, stock_again)
    )
    return (
        f"top five words shared: {shared:.2f}, mean gap in weight: {gap:.4f}; "
        f"between two stock runs: {stock_shared:.2f}, {stock_gap:.4f}"
    )


def _closeness(first: pd.Series, second: pd.Series) -> tuple[float, float]:
    tops = [each.abs().nlargest(TOP).index.tolist() for each in (first, second)]
    return overlap(*tops, top=TOP), (first - second).abs().mean()
