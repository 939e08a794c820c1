"""The thesis's classifiers."""

from dataclasses import replace

from xlsenti.learning.supervised import Training

BIGRAMS = Training("nb", min_count=1, cost=1, balanced=False, calibrated=False)
"""The presence of every word and pair of words. The thesis names no settings, so these are its libraries' defaults."""
UNIGRAMS = replace(BIGRAMS, ngrams=1)
NGRAMS = {"unigrams": UNIGRAMS, "with bigrams": BIGRAMS}
MERGED = "Substitution: the four Turkish product domains come merged, as `tr_products`."
