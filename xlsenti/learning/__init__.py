"""The ways to a model: from labels, from labels in another language, or from unlabelled text."""
