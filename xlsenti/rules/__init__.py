"""The rule classifier: a lexicon's index, the rules that change its scores, and their explanations."""
