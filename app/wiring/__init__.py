"""Builds a robot from its config."""
