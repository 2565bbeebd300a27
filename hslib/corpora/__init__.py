"""Files in, one table of labelled posts out."""
