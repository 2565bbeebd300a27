"""Spell a profile out as jobs. A job is one fit, scored on one or more test sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from hslib.corpora.english_french import PAIR
from hslib.errors import HslibError
from hslib.experiments.profile import Experiment, Profile
from hslib.models.base import TextClassifier


@dataclass(frozen=True)
class Job:
    corpus: str
    scenario: str
    model: str
    variant: str
    label_rule: str
    train_language: str  # of the labelled sample and the validation posts
    train_size: int | str
    seed: int
    test_languages: tuple[str, ...]
    pool_languages: tuple[str, ...]
    pool_cap: int | None
    estimator: TextClassifier
    reduced_search: bool

    def run_names(self) -> list[dict[str, Any]]:
        """What tells each of the job's rows in `results.csv` from all others."""
        return [
            {
                "scenario": self.scenario,
                "model": self.model,
                "language": language,
                "train_size": str(self.train_size),
                "seed": self.seed,
                "train_language": self.train_language,
                "label_rule": self.label_rule,
                "variant": self.variant,
            }
            for language in self.test_languages
        ]


def plan(profile: Profile) -> list[Job]:
    jobs = [job for block in profile.experiments for job in _jobs(profile, block)]
    seen = set()
    for job in jobs:
        name = tuple(job.run_names()[0].values())
        if name in seen:
            raise HslibError(
                f"Profile {profile.name} runs {job.model} twice ({job.scenario}, "
                f"{job.train_language}, size {job.train_size}). Give one block a `variant`."
            )
        seen.add(name)
    return jobs


def _jobs(profile: Profile, block: Experiment) -> Iterator[Job]:
    scenario = block.scenario
    everyone = PAIR if scenario == "crosslingual" else tuple(profile.languages)
    sizes = [size for size in profile.sizes if size != 0]
    default_sizes = {"monolingual": sizes, "multilingual": [0, *sizes]}.get(scenario, ["full"])
    rules = block.label_rules if scenario == "crosslingual" else [""]
    seeds = block.seeds or profile.seeds
    for name in block.models:
        estimator = profile.model(name, block.settings)
        reduced = _is_reduced(estimator, profile.model(name))
        for rule, language, size in product(
            rules, block.languages or everyone, block.sizes or default_sizes
        ):
            # With no sample to draw and no weights to initialise, every seed gives the same run.
            one_outcome = size == 0 or (size == "full" and estimator.deterministic)
            others = tuple(code for code in everyone if code != language)
            for seed in seeds[:1] if one_outcome else seeds:
                yield Job(
                    corpus=profile.corpus,
                    scenario=scenario,
                    model=name,
                    variant=block.variant,
                    label_rule=rule,
                    train_language=language,
                    train_size=size,
                    seed=seed,
                    test_languages=(language,) if scenario in _ONE_TEST_SET else everyone,
                    pool_languages=others if scenario == "multilingual" else (),
                    pool_cap=block.pool_cap,
                    estimator=estimator,
                    reduced_search=reduced,
                )


_ONE_TEST_SET = ("monolingual", "multilingual")


def _is_reduced(estimator: TextClassifier, standard: TextClassifier) -> bool:
    """Whether the search leaves out any of what the model's definition tries."""
    pairs = [(getattr(estimator, key), getattr(standard, key)) for key in standard.search]
    return any(
        not set(ours) >= set(theirs) if isinstance(theirs, tuple) else ours < theirs
        for ours, theirs in pairs
    )
