"""Tables as a notebook shows them: captioned, escaped, and with real posts hidden."""

import html

import pandas as pd
from pandas.io.formats.style import Styler

from hslib.explanations.explanation import masked

TEXT_COLUMNS = ["text", "raw_text"]
_STYLES = [
    {"selector": "caption", "props": "caption-side: top; text-align: left; padding: 0.4em 0"},
    {"selector": "", "props": "min-width: min(32em, 100%)"},  # or a narrow table's caption piles up
    {"selector": "td, th", "props": "text-align: start; unicode-bidi: plaintext"},
]


def captioned(table: pd.DataFrame, caption: str, note: str) -> Styler:
    """Style a table. Its cells are text, never markup; the numbers stay in `.data`."""
    styler = table.style.format(precision=3, na_rep="", escape="html")
    styler = styler.format_index(escape="html", axis="columns").hide(axis="index")
    # Without these classes, JupyterLab would typeset a post's dollar signs as mathematics.
    styler.set_table_attributes('class="tex2jax_ignore mathjax_ignore"').set_table_styles(_STYLES)
    return styler.set_caption(
        f"<b>{html.escape(caption)}</b><br><small>{html.escape(note)}</small>"
    )


def without_text(posts: pd.DataFrame) -> pd.DataFrame:
    """Put lengths for texts and masks for words, so that neither reaches a screen or saved file."""
    hidden = {
        column: posts[column].str.split().str.len().map("[hidden: {} words]".format)
        for column in TEXT_COLUMNS
        if column in posts
    }
    if "word" in posts:
        hidden["word"] = posts["word"].map(masked)
    return posts.assign(**hidden)
