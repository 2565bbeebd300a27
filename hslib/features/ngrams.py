"""Character n-gram counts, at a fraction of the cost of counting post by post."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

BUCKETS = 2**22


def ngram_counts(texts: Sequence[str]) -> sparse.csr_matrix:
    """Hashed counts of each text's lower-case 2- to 5-grams, taken within words."""
    return _counts(tuple(texts))


@lru_cache(maxsize=4)  # a grid asks for the same validation, test and pooled posts in every run
def _counts(texts: tuple[str, ...]) -> sparse.csr_matrix:
    if not any(text.split() for text in texts):
        return sparse.csr_matrix((len(texts), BUCKETS), dtype=np.float32)
    # Words repeat, so cut each distinct word once: (posts by words) @ (words by n-grams).
    words = CountVectorizer(analyzer=str.split, dtype=np.float32)
    word_counts = words.fit_transform(texts)
    cutter = HashingVectorizer(
        analyzer="char_wb",
        ngram_range=(2, 5),
        n_features=BUCKETS,
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    return (word_counts @ cutter.transform(words.get_feature_names_out())).sorted_indices()
