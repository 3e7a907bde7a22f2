"""Stochastic AdaGrad and Ghadimi-Lan."""
