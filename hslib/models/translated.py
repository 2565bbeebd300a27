"""Translate into English, then fine-tune an English encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from hslib.features import pretrained
from hslib.features.translation import (
    OPUS_MT,
    release_translator,
    translate,
    translation_fingerprint,
)
from hslib.models.base import by_language
from hslib.models.finetuned import FineTuned


@dataclass(kw_only=True, eq=False, repr=False)
class Translated(FineTuned):
    encoder: str = pretrained.BERT
    translator: str = OPUS_MT

    identity = ("encoder", "translator")

    def features(self, posts: pd.DataFrame) -> list[list[int]]:
        english = by_language(posts, partial(translate, translator=self.translator))
        release_translator()  # training needs the room
        return super().features(posts.assign(text=english))

    def fingerprint(self, languages: Sequence[str]) -> object:
        translators = [translation_fingerprint(code, self.translator) for code in languages]
        return [super().fingerprint(languages), *translators]
