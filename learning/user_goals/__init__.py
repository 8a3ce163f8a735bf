"""Prodanov's Bayesian network: what a spoken yes or no meant."""
