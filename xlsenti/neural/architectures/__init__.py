"""A module for each kind of model, which lays Transformers' weights out as CTranslate2 expects them."""
