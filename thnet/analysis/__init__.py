"""Analyses of a model's scores. None of them knows the UI."""
