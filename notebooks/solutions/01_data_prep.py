"""Solutions for notebook 01. `hslib run --solutions` puts each cell in its place."""


# %% exercise-1.1
def hate_shares(posts):
    return posts.groupby("source")["label"].mean()


# %% exercise-1.2
def add_forum(forum):
    kept = forum[forum["verdict"] != "rude"]
    table = pd.DataFrame({"text": kept["message"], "label": kept["verdict"] == "hateful"})
    hslib.register_source("my_forum", "en", table, corpus="practice")
    return "my_forum"


# %% question-1.3
# The score rises, since the two classes left are far apart, and in use the model must guess about a
# kind of post it has never seen. It will mostly flag it. Keeping rude posts as not hate is harder
# and closer to use.
