"""Fine-tuning mBERT and scoring validation posts, against transformers' Trainer."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import log_loss

import hslib
from benchmarks.task import Case, Side, some_posts
from hslib import metrics
from hslib.features import pretrained

RATE, BATCH, MAX_TOKENS = 3e-5, 16, 128


def cases(large: bool) -> Iterator[Case]:
    data = some_posts("pt", 128, "train"), some_posts("pt", 32, "val"), 0
    by_length = {"train_sampling_strategy": "group_by_length"}
    others = {
        "Trainer grouped by length": partial(peer, *data, False, by_length),
        "Trainer padded to 128": partial(peer, *data, "max_length", {}),
    }
    yield _case("Portuguese; 1 epoch", data, others)
    for seed in (1, 2, 3) * large:  # enough posts to learn from, and seeds to show the noise
        data = some_posts("id", 640, "train"), some_posts("id", 300, "val"), seed
        yield _case(f"Indonesian; 1 epoch; seed {seed}", data, {})


def _case(name: str, data: tuple[pd.DataFrame, pd.DataFrame, int], others: dict[str, Side]) -> Case:
    peers = {"Trainer": partial(peer, *data, False, {}), **others}
    compare = partial(quality, data[1]["label"].to_numpy())
    return Case("finetune", name, len(data[0]), partial(ours, *data), peers, compare)


def ours(train: pd.DataFrame, val: pd.DataFrame, seed: int) -> Callable[[], np.ndarray]:
    _warm_up()
    model = hslib.make_model("mbert", rates=[RATE], epochs=1, batch_size=BATCH, random_state=seed)
    return lambda: model.fit(train, train["label"]).predict_proba(val)[:, 1]


def peer(
    train: pd.DataFrame, val: pd.DataFrame, seed: int, padding: bool | str, options: dict[str, Any]
) -> Callable[[], np.ndarray]:
    from transformers import Trainer, TrainingArguments, set_seed

    _warm_up()
    cut = pretrained.load_tokenizer(pretrained.MBERT)

    def rows(posts: pd.DataFrame) -> list[dict[str, Any]]:
        return [
            {**cut(text, truncation=True, max_length=MAX_TOKENS, padding=padding), "label": label}
            for text, label in zip(posts["text"], posts["label"], strict=True)
        ]

    def work() -> np.ndarray:
        with tempfile.TemporaryDirectory() as folder:
            settings = TrainingArguments(
                folder,
                learning_rate=RATE,
                num_train_epochs=1,
                per_device_train_batch_size=BATCH,
                save_strategy="no",
                seed=seed,
                **options,
            )
            set_seed(seed)  # for the new head
            trainer = Trainer(_stock(), settings, train_dataset=rows(train), processing_class=cut)
            trainer.train()
            return softmax(trainer.predict(rows(val)).predictions, axis=1)[:, 1]

    return work


def quality(labels: np.ndarray, *answers: np.ndarray) -> str:
    scores = [metrics.macro_f1(metrics.confusion(labels, hate > 0.5)) for hate in answers]
    losses = [log_loss(labels, hate) for hate in answers]
    return "validation macro-F1 {:.3f} and {:.3f}; loss {:.3f} and {:.3f}".format(*scores, *losses)


def _stock() -> Any:
    folder = pretrained.model_folder(pretrained.MBERT)
    return pretrained.load("AutoModelForSequenceClassification", folder, num_labels=2)


def _warm_up() -> None:
    """Import the libraries and read the files once."""
    _stock()
    pretrained.load_tokenizer(pretrained.MBERT)
