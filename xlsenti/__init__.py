"""Sentiment analysis for languages with few resources."""
