"""Studies and training runs."""
