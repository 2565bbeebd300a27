"""scikit-learn estimators over text, one file per family."""
