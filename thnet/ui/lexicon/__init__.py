"""The Lexicon page."""
