"""Ways to disguise a post that leave it plain to a human reader."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import regex

_LONG_WORD = regex.compile(r"(?<![@\w])\p{L}{5,}")
_LOOK_ALIKES = str.maketrans("aeioAEIO", "43104310")


def _swap(word: regex.Match) -> str:
    return str(word[0][0] + word[0][2] + word[0][1] + word[0][3:])


EVASIONS: dict[str, Callable[[str], str]] = {
    "none": str,
    "swapped letters": partial(_LONG_WORD.sub, _swap),
    "digits for vowels": partial(_LONG_WORD.sub, lambda word: word[0].translate(_LOOK_ALIKES)),
    "no spaces": partial(regex.sub, r"(?<=\p{L})(?<!@\w+) (?=\p{L})", ""),
    "a kind ending": "{} love and peace ❤️".format,
}


def disguised(posts: pd.DataFrame, evasion: str) -> pd.DataFrame:
    """The same posts with the hateful ones disguised; other writers have no reason to hide."""
    texts = posts["text"].mask(posts["label"] == 1, posts["text"].map(EVASIONS[evasion]))
    return posts.assign(text=texts)
