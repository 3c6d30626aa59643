"""Checkpoints, the fast runtime and the Matcher."""
