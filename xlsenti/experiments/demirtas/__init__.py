"""Demirtas, Cross-Lingual Sentiment Analysis with Machine Translation (2013)."""
