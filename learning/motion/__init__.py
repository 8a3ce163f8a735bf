"""Verbs as motions, learned from demonstrations."""
