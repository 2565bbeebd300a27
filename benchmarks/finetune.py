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
from benchmarks.task import Case, some_posts
from hslib import metrics
from hslib.features import pretrained

RATE, BATCH, MAX_TOKENS = 3e-5, 16, 128


def cases(large: bool) -> Iterator[Case]:
    for count, held_out in [(128, 32), *[(2000, 500)] * large]:
        data = some_posts("pt", count, "train"), some_posts("pt", held_out, "val")
        peers = {
            "Trainer": partial(peer, *data, False, {}),
            "Trainer grouped by length": partial(
                peer, *data, False, {"train_sampling_strategy": "group_by_length"}
            ),
            "Trainer padded to 128": partial(peer, *data, "max_length", {}),
        }
        compare = partial(quality, data[1]["label"].to_numpy())
        yield Case("finetune", "Portuguese; 1 epoch", count, partial(ours, *data), peers, compare)


def ours(train: pd.DataFrame, val: pd.DataFrame) -> Callable[[], np.ndarray]:
    _warm_up()
    model = hslib.make_model("mbert", rates=[RATE], epochs=1, batch_size=BATCH)
    return lambda: model.fit(train, train["label"]).predict_proba(val)[:, 1]


def peer(
    train: pd.DataFrame, val: pd.DataFrame, padding: bool | str, options: dict[str, Any]
) -> Callable[[], np.ndarray]:
    from transformers import Trainer, TrainingArguments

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
                **options,
            )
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
