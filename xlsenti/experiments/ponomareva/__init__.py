"""Ponomareva, Graph-based approaches for semi-supervised and cross-domain sentiment analysis (2014)."""
