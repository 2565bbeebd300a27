"""Text in, vectors and translations out; each computed once and cached by content."""
