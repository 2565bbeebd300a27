"""Solutions for notebook 02. `hslib run --solutions` puts each cell in its place."""


# %% exercise-2.1
def macro_f1(tn, fp, fn, tp):
    return (2 * tp / (2 * tp + fp + fn) + 2 * tn / (2 * tn + fp + fn)) / 2


# %% exercise-2.2
def add_naive_bayes():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    from hslib.models.base import Candidate, TextClassifier

    class WordBayes(TextClassifier):
        def candidates(self, training):
            bayes = make_pipeline(CountVectorizer(), MultinomialNB(fit_prior=False))
            bayes.fit(training.posts["text"], training.posts["label"])
            yield Candidate({}, lambda texts: bayes.predict_proba(texts)[:, 1])

    hslib.register_model("word_nb", WordBayes())
    return "word_nb"


# %% question-2.3
# Look for five seeds, an interval and no use of test posts. Sixteen validation posts choose almost
# at random, so a fixed C on all 64 tends to do as well or better.
