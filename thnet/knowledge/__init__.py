"""Lexicons, and what they say about the words of two sentences."""
