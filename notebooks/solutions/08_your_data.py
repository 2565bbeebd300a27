"""Solutions for notebook 08. `hslib run --solutions` puts each cell in its place."""


# %% exercise-8.1
def precision(prevalence, recall, false_alarms):
    return prevalence * recall / (prevalence * recall + (1 - prevalence) * false_alarms)


# %% exercise-8.2
def corrected(flagged, recall, false_alarms):
    return min(max((flagged - false_alarms) / (recall - false_alarms), 0), 1)


# %% question-8.3
# The forums may differ in language, topic, post length or counter-speech, and so in error rates.
# Label a sample from each, stratified by the classifier's answer, and compare the corrected
# intervals.
