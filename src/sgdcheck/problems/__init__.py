"""Objectives, each with its constants and the hypotheses that it meets."""
