"""Character n-gram counts, at a fraction of the cost of counting post by post."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

BUCKETS = 2**22
RARE_BELOW, MANY_POSTS = 2, 500  # with this many posts, an n-gram must occur in that many


def ngram_counts(texts: Sequence[str]) -> sparse.csr_matrix:
    """Hashed counts of each text's lower-case 2- to 5-grams, taken within words."""
    return _counts(tuple(texts))


def common_ngrams(counts: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """The buckets worth a weight, ascending, and the number of posts that each is in."""
    posts_with = np.bincount(counts.indices)
    buckets = np.flatnonzero(posts_with >= (RARE_BELOW if counts.shape[0] >= MANY_POSTS else 1))
    return buckets, posts_with[buckets]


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
    cut = cutter.transform(words.get_feature_names_out())
    # Multiply over the buckets in use only: a workspace for all costs more than scoring a post.
    columns, used = pd.factorize(cut.indices, sort=True)
    counts = (word_counts @ sparse.csr_matrix((cut.data, columns, cut.indptr))).sorted_indices()
    parts = counts.data, used[counts.indices], counts.indptr
    return sparse.csr_matrix(parts, (len(texts), BUCKETS))
