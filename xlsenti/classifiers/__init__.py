"""Classifiers of raw text."""
