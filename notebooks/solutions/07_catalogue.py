"""Solutions for notebook 07. `hslib run --solutions` puts each cell in its place."""


# %% exercise-7.1
def tied(models):
    leader = models.loc[models["score"].idxmax()]
    return models["name"][models["score"] >= leader["score"] - leader["error"]].tolist()


# %% exercise-7.2
def curse(models, error):
    import numpy as np

    return np.random.default_rng(0).normal(0, error, (10_000, models)).max(axis=1).mean()


# %% question-7.3
# Look for a rule fixed before looking, and for `not run` where a model is missing.
