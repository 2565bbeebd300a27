"""hslib beside the usual tools, on the same posts in one run. See docs/speed.md."""
