"""A profile lists jobs, a scenario picks their rows, and one runner fits and records them."""
