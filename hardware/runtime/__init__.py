"""Plumbing that every layer needs. It is here only because hardware is the lowest layer."""
