"""Extra training posts that people wrote in order to fool classifiers."""

import pandas as pd

from hslib.corpora import readers
from hslib.corpora.loading import as_posts, fetched

SETS = {"dynahate": ("en", "dynahate/train_20000_rs1.csv"), "gahd": ("de", "gahd/gahd.csv")}
MAX_WORDS = 40  # the longer sixth would double the time spent encoding


def load_adversarial() -> pd.DataFrame:
    """Both sets. Their `dev` parts are our validation posts, and the rest is for training."""
    tables = []
    for source, (language, file) in SETS.items():
        rows = readers.csv_table(fetched(file))
        rows = rows[rows["label"].astype("str").str.fullmatch(r"[01](\.0)?")]
        rows = rows[rows["text"].str.split().str.len().between(1, MAX_WORDS)]
        rows = rows.assign(
            raw_text=rows["text"],
            label=rows["label"].astype(float).astype(int),
            split=(rows["split"] == "dev").map({True: "val", False: "train"}),
        )
        tables.append(as_posts(rows, source, language))
    return pd.concat(tables, ignore_index=True)
