"""Readers for users' files, and the real data that ships with scikit-learn."""
