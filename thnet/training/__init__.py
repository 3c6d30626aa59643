"""Batches, the training loop and the studies built on it."""
