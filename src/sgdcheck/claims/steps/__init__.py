"""Constant and piecewise steps."""
