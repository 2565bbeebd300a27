"""What a notebook holds: a profile, its posts, its runs and its report."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from pandas.io.formats.style import Styler

from hslib.analysis.display import without_text
from hslib.analysis.report import Report
from hslib.corpora.english_french import load_english_french
from hslib.corpora.loading import load_posts
from hslib.experiments.grid import run_grid, select_jobs
from hslib.experiments.plan import plan
from hslib.experiments.profile import load_profile
from hslib.paths import outputs_dir


class Study:
    """One profile at work. Real posts are shown only if `reveal` is true."""

    def __init__(self, profile: str | Path = "class", *, reveal: bool = False) -> None:
        self.profile = load_profile(profile)
        self.jobs = plan(self.profile)
        self.reveal = reveal is True  # papermill can pass the string "false"
        self.report = Report(outputs_dir() / self.profile.name, corpus=self.profile.corpus)
        self.store = self.report.store

    def __repr__(self) -> str:
        profile = self.profile
        return f"Study({profile.name}: {profile.corpus} corpus; {', '.join(profile.languages)})"

    def posts(self, languages: str | Iterable[str] | None = None) -> pd.DataFrame:
        """The posts of the profile's languages, or of those given."""
        return load_posts(languages or self.profile.languages, self.profile.corpus)

    def english_french(self, label_rule: str) -> pd.DataFrame:
        return load_english_french(label_rule, self.profile.corpus)

    def run(self, *scenarios: str) -> pd.DataFrame:
        """Run the profile's jobs in these scenarios, or in all, and return one row per run."""
        return run_grid(self.profile, select_jobs(self.jobs, scenarios), self.store)

    def record(self, name: str, table: pd.DataFrame) -> None:
        """Store a table measured on the corpus, so that `make report` can do without the corpus."""
        self.store.save_table(name, table, self.profile.corpus)

    def show(self, table: pd.DataFrame, caption: str) -> Styler:
        """Display a table. Columns `text` and `raw_text` of real posts stay hidden unless asked."""
        visible = self.reveal or self.profile.corpus == "practice"
        return self.report.show(table if visible else without_text(table), caption)
