"""A model measured on labelled pairs."""
