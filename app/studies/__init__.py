"""Experiments with people, simulated or real, and their reports."""
