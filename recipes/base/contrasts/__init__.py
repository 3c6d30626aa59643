"""Labelled pairs, made by code, that differ in one known way or in none."""
