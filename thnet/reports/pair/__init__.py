"""One explained pair."""
