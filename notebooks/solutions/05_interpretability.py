"""Solutions for notebook 05. `hslib run --solutions` puts each cell in its place."""


# %% exercise-5.1
def top_word(predict, text):
    parts = text.split()
    left = predict([without_words(text, [word]) for word in parts])
    return min(zip(left, parts, strict=True))[1]


# %% exercise-5.2
def kappa(first, second):
    first, second = pd.Series(first), pd.Series(second)
    chance = (first.value_counts(normalize=True) * second.value_counts(normalize=True)).sum()
    return ((first == second).mean() - chance) / (1 - chance)


# %% question-5.3
# Word order is one: who does what to whom. Swapping two words, or replacing a word by its opposite,
# shows what deletion cannot.
