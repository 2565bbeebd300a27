"""Solutions for notebook 03. `hslib run --solutions` puts each cell in its place."""


# %% exercise-3.1
def weight_for(say, targets, pool):
    return say * pool / ((1 - say) * targets)


# %% exercise-3.2
def flag_top(scores, share):
    return scores > np.quantile(scores, 1 - share)


# %% question-3.3
# A rule may use the distance between mean vectors, or the sources' topics. It may not use the
# transfer matrix, which is made of test scores.
