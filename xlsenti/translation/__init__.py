"""Translation engines, and the batching, cache and retries around them."""
