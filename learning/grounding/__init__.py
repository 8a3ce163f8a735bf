"""Scores readings against the scene."""
