"""Simulated people who speak, show and operate."""
