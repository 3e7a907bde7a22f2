"""Batch AdaGrad."""
