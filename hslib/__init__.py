"""Multilingual hate speech detection: two papers reproduced and questioned."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hslib.analysis.catalogue import recommend
    from hslib.analysis.report import Report
    from hslib.corpora.cleaning import clean
    from hslib.corpora.loading import load_posts, register_source
    from hslib.corpora.splits import stratified_sample
    from hslib.errors import HslibError
    from hslib.explanations.explainer import explain
    from hslib.features.sentences import embed
    from hslib.models.classifier import load_classifier
    from hslib.models.registry import make_model, register_model
    from hslib.scoring.files import score_file
    from hslib.scoring.posts import score
    from hslib.scoring.training import train, train_file
    from hslib.study import Study
    from hslib.tables.writing import write_frame

__version__ = "0.1.0"
__all__ = [
    "HslibError",
    "Report",
    "Study",
    "clean",
    "embed",
    "explain",
    "load_classifier",
    "load_posts",
    "make_model",
    "recommend",
    "register_model",
    "register_source",
    "score",
    "score_file",
    "stratified_sample",
    "train",
    "train_file",
    "write_frame",
]

# Each name is imported on first use, so that `import hslib` loads neither torch nor pandas.
_HOMES = {
    "HslibError": "errors",
    "Report": "analysis.report",
    "Study": "study",
    "clean": "corpora.cleaning",
    "embed": "features.sentences",
    "explain": "explanations.explainer",
    "load_classifier": "models.classifier",
    "load_posts": "corpora.loading",
    "make_model": "models.registry",
    "recommend": "analysis.catalogue",
    "register_model": "models.registry",
    "register_source": "corpora.loading",
    "score": "scoring.posts",
    "score_file": "scoring.files",
    "stratified_sample": "corpora.splits",
    "train": "scoring.training",
    "train_file": "scoring.training",
    "write_frame": "tables.writing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'hslib' has no attribute {name!r}")
    return getattr(import_module(f"hslib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
