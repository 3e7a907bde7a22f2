"""Projected SGD."""
