"""Figures quoted from Aluru et al. (2020) and Tita and Zubiaga (2021)."""

from pathlib import Path
from typing import Literal

import pandas as pd

Table = Literal["aluru_sources", "aluru_scores", "aluru_catalogue", "tita_scores"]


def published(table: Table) -> pd.DataFrame:
    """The first paper's Table 2, Tables 3 and 4 (in part) or Table 5; the second's four tables."""
    return pd.read_csv(Path(__file__).with_name(f"{table}.csv"), dtype={"train_size": "str"})
