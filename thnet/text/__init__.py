"""Normalising and segmenting Chinese text."""
