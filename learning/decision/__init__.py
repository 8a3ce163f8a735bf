"""Whether to act, ask or refuse, and what is learned from the outcome."""
