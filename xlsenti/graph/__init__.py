"""Sentiment similarity, the graph classifier and domain advice (Ponomareva 2014)."""
