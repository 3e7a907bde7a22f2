"""Lecture 10 of S. Kale's course. paper.toml describes it."""
