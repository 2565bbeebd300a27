"""Cut a long post into passages, so that one hateful sentence is not drowned by the rest."""

import regex

WHOLE_UP_TO = 300  # characters: a little more than a tweet
WINDOW_WORDS = 16  # for a sentence that does not end; windows overlap by half
LEAST_WORDS = 3
_SENTENCE_END = regex.compile(r"(?<=[.!?؟…][\"”»)]?)\s+")
_WORD = regex.compile(r"\S{1,40}")


def passages(text: str, whole_up_to: int = WHOLE_UP_TO) -> list[str]:
    """A short post as it is; a long one whole, and then sentence by sentence."""
    if len(text) <= whole_up_to:
        return [text]
    sentences: list[list[str]] = [[]]
    for sentence in _SENTENCE_END.split(text):
        if len(sentences[-1]) >= LEAST_WORDS:
            sentences.append([])
        sentences[-1] += _WORD.findall(sentence)
    found = [text]
    for words in sentences:
        if len(words) <= 2 * WINDOW_WORDS:
            found.append(" ".join(words))
        else:  # the last window is a short one, which holds little but the end
            starts = range(0, len(words) - LEAST_WORDS, WINDOW_WORDS // 2)
            found += [" ".join(words[start : start + WINDOW_WORDS]) for start in starts]
    return list(dict.fromkeys(found))
