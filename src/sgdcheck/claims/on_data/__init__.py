"""Figures that are drawn only for a user's data."""
