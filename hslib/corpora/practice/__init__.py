"""The practice corpus: model-written, model-labelled posts about four invented peoples."""

import csv
from pathlib import Path

import pandas as pd

NOTICE = "Practice corpus: model-written posts about invented groups. Not evidence about real hate."
HATEFUL_KINDS = ("derogation", "exclusion", "dehumanising", "implicit", "misspelt")
# An all-hateful venue in English and French. It plays CONAN's part in the second paper.
SLOGANS = "slogans"


def read_table(language: str) -> pd.DataFrame:
    """All rows of a language: `venue`, `kind`, `group`, `raw_text` and `label`."""
    path = Path(__file__).with_name(f"{language}.tsv")
    rows = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    rows["label"] = rows["kind"].isin(HATEFUL_KINDS).astype(int)
    return rows.rename(columns={"text": "raw_text"})


def read_sources(language: str) -> dict[str, pd.DataFrame]:
    return {
        f"practice_{venue}_{language}": rows
        for venue, rows in read_table(language).groupby("venue")
        if venue != SLOGANS
    }
