"""Solutions for notebook 04. `hslib run --solutions` puts each cell in its place."""


# %% exercise-4.1
def always_hate(share):
    return share * 2 * share / (1 + share)


# %% exercise-4.2
def error_rate(labels, flagged, is_kind):
    return (labels != flagged)[is_kind].mean()


# %% question-4.3
# Each source needs both classes, in like shares: add CONAN's harmless replies, or drop CONAN. The
# source-only baseline should then fall to chance.
