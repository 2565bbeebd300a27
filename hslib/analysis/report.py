"""Every table and figure, by name, from stored results alone: no corpus and no model."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

import matplotlib as mpl
import pandas as pd
from IPython.display import Image, Markdown
from matplotlib.figure import Figure
from pandas.io.formats.style import Styler

from hslib.analysis import catalogue, claims, comparisons, crosslingual, scores, stress, top_words
from hslib.analysis.display import captioned
from hslib.analysis.plots import corpus, english_french, results, style
from hslib.analysis.plots import stress as stress_plots
from hslib.corpora.practice import NOTICE
from hslib.errors import HslibError, NothingToShowError, unknown
from hslib.paths import replacing
from hslib.store import Store, reference_folder

INTERVALS = "Intervals: 95% bootstrap over test posts and seeds."
STARRED = "* Not the paper's test rows, so not directly comparable."

FIGURES: dict[str, Callable[[Store], Figure]] = {
    "class_balance": lambda s: corpus.class_balance(s.table("source_counts")),
    "lengths": lambda s: corpus.lengths(s.table("lengths")),
    "token_rates": lambda s: corpus.token_rates(s.table("token_rates")),
    "embedding_map": lambda s: corpus.embedding_map(s.table("embedding_map")),
    "monolingual_curves": lambda s: results.learning_curves(s.results(), "monolingual"),
    "full_data": lambda s: results.full_data(s.results()),
    "multilingual_curves": lambda s: results.learning_curves(s.results(), "multilingual"),
    "transfer": lambda s: results.transfer(s.results()),
    "ablation": lambda s: results.ablation(comparisons.ablation(s)),
    "confound": lambda s: english_french.confound(crosslingual.confound(s), s.corpus()),
    "error_rates": lambda s: english_french.error_rates(crosslingual.error_rates(s)),
    "functionalities": lambda s: stress_plots.functionalities(
        stress.by_functionality(s), s.corpus()
    ),
    "targets": lambda s: stress_plots.targets(stress.by_target(s), s.corpus()),
    "cross_source": lambda s: stress_plots.cross_source(stress.cross_source(s)),
    "evasions": lambda s: stress_plots.evasions(stress.evasions(s.results())),
    "calibration": lambda s: stress_plots.calibration(stress.reliability(s)),
    "cost": lambda s: results.cost(s.results()),
}
_WITH_INTERVALS = {
    "monolingual_curves",
    "full_data",
    "multilingual_curves",
    "confound",
    "cost",
    "cross_source",
}

TABLES: dict[str, tuple[str, Callable[[Store], pd.DataFrame]]] = {
    "sources": ("Posts per source", lambda s: scores.source_table(s.table("source_counts"))),
    "full_data": (
        "Monolingual, all labels: macro-F1",
        lambda s: scores.score_table(s.results(), "monolingual", "full"),
    ),
    "zero_shot": (
        "No labels in the target language: macro-F1",
        lambda s: scores.score_table(s.results(), "multilingual", "0"),
    ),
    "reproduction": (
        "The first paper's own models: our macro-F1 and theirs",
        lambda s: scores.reproduction_table(s.results()),
    ),
    "against_paper": (
        "recommended beside the best published score, on the paper's own test posts",
        lambda s: comparisons.against_paper(s.results()),
    ),
    "paired": (
        "Monolingual, all labels: recommended's lead in macro-F1, with paired 95% intervals",
        comparisons.paired,
    ),
    "ablation": ("What recommended loses without each of its parts", comparisons.ablation),
    "ready_made": (
        "The ready-made classifiers on each language's test posts: macro-F1",
        lambda s: scores.score_table(s.results(), "ready_made", "full"),
    ),
    "not_run": ("Models that could not be loaded", lambda s: scores.not_run_table(s.results())),
    "english_french_macro": (
        "Macro-F1, laid out as Tables I and III of Tita and Zubiaga",
        lambda s: crosslingual.paper_table(s.results(), "macro_f1"),
    ),
    "english_french_weighted": (
        "Weighted F1, laid out as Tables II and IV of Tita and Zubiaga",
        lambda s: crosslingual.paper_table(s.results(), "weighted_f1"),
    ),
    "confound": ("Macro-F1 with and without the all-hateful source", crosslingual.confound),
    "error_rates": ("EN→FR, strict rule: errors by kind of post", crosslingual.error_rates),
    "top_words": (
        "Each model's five most hateful words, of those in three or more explained posts",
        lambda s: top_words.top_words_table(s.table(top_words.WORD_SCORES)),
    ),
    "keywords": (
        "Each post's top word: how hateful it is in training, and whether models agree on it",
        lambda s: top_words.keyword_table(s.table(top_words.POST_TOP_WORDS)),
    ),
    "hatecheck": (
        "Functional test cases: macro-F1",
        lambda s: scores.score_table(s.results(), "hatecheck", "full"),
    ),
    "functionalities": ("Right answers by kind of test case", stress.by_functionality),
    "targets": ("Test cases flagged, by the group that they are about", stress.by_target),
    "false_alarms": ("Share of test cases flagged as hate", stress.false_alarms),
    "cross_source": ("Trained on one source, tested on each", stress.cross_source),
    "without_duplicates": (
        "Macro-F1 on all test posts, and on those not seen in training",
        stress.without_duplicates,
    ),
    "evasions": ("Hateful test posts caught in disguise", lambda s: stress.evasions(s.results())),
    "catalogue": (
        "The best model on validation, with few labels and with all",
        lambda s: catalogue.beside_paper(s.results()),
    ),
    "catalogue_by_budget": (
        "The best model on validation, for every label budget",
        lambda s: catalogue.catalogue(s.results()),
    ),
    "claims": ("The papers' claims against these runs", lambda s: claims.claims_table(s.results())),
}


class Report:
    """Draws from one folder under `outputs/`, and saves what it draws there."""

    def __init__(self, folder: Path, *, read_only: bool = False, corpus: str | None = None) -> None:
        self.store, self._read_only, self._corpus = Store(folder), read_only, corpus

    @classmethod
    def reference(cls) -> Self:
        """hslib's own stored runs on the real corpora."""
        return cls(reference_folder(), read_only=True)

    def figure(self, name: str) -> Image | Markdown:
        if name not in FIGURES:
            raise HslibError(unknown("figure", name, FIGURES))
        path = self.store.folder / "figures" / f"{name}.png"
        with mpl.rc_context(style.theme()):
            try:
                figure = FIGURES[name](self.store)
            except NothingToShowError:
                return self._nothing(name, path)
            starred = any("*" in text.get_text() for text in figure.findobj(mpl.text.Text))
            notes = self._notes(intervals=name in _WITH_INTERVALS, starred=starred)
            png = style.finished(figure, notes)
        if not self._read_only:
            with replacing(path) as scratch:
                scratch.write_bytes(png)
        return Image(png, alt=f"{figure.get_suptitle()}. {notes[0]}")

    def table(self, name: str) -> Styler | Markdown:
        if name not in TABLES:
            raise HslibError(unknown("table", name, TABLES))
        caption, build = TABLES[name]
        try:
            table = build(self.store)
        except NothingToShowError:
            return self._nothing(name, self.store.table_path(name))
        if not self._read_only:
            self.store.save_table(name, table, self._corpus or self.store.corpus())
        return self.show(table, caption)

    def draw(self, make: Callable[..., Figure], *data: object) -> Image:
        """Any figure, in the report's style and with its note. It is shown but not saved."""
        return style.picture(make, self._notes(intervals=False, starred=False), *data)

    def show(self, table: pd.DataFrame, caption: str) -> Styler:
        """Any table, with a caption that says where its numbers come from."""
        text = table.select_dtypes(exclude="number").to_csv()
        notes = self._notes(intervals="–0." in text, starred="*" in str(table.get("language")))
        return captioned(table, caption, " ".join(notes))

    def redraw(self) -> list[Path]:
        """Make every table and figure that the stored results allow, and list the files."""
        for name in FIGURES:
            self.figure(name)
        for name in TABLES:
            self.table(name)
        return sorted(
            path for path in self.store.folder.glob("*/*") if path.stem in FIGURES | TABLES
        )

    def _notes(self, *, intervals: bool, starred: bool) -> list[str]:
        if (self._corpus or self.store.corpus()) == "practice":
            origin = NOTICE
        elif self.store.folder.name == "reference":
            origin = "Real corpora; hslib's stored reference results."
        else:
            origin = f"Real corpora; profile “{self.store.folder.name}”."
        return [origin, *[INTERVALS] * intervals, *[STARRED] * starred]

    def _nothing(self, name: str, outdated: Path) -> Markdown:
        if not self._read_only:
            outdated.unlink(missing_ok=True)
        return Markdown(f"*`{name}`: profile “{self.store.folder.name}” has no such runs.*")
