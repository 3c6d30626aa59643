"""How the shipped checkpoints are made. Not part of the installed package."""
