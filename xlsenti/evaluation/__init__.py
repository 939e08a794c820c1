"""Judging classifiers and lexicons."""
