"""Exact moments, statistical tests, worst cases and independent replays."""
