"""Solutions for notebook 06. `hslib run --solutions` puts each cell in its place."""


# %% exercise-6.1
def false_alarm_rate(labels, flagged):
    return flagged[labels == 0].mean()


# %% exercise-6.2
def undo_digits(text):
    vowels = str.maketrans("4310", "aeio")
    return " ".join(w.translate(vowels) if any(map(str.isalpha, w)) else w for w in text.split())


# %% question-6.3
# Sarcasm, coded words and emoji are good candidates. Cases that guided a change have become
# validation data, so a fresh set is needed to measure it.
