"""Stochastic approximation and noise."""
