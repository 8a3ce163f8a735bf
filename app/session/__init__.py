"""A run from its start to its end, live or scripted."""
