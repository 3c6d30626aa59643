"""The finishing run, which trains on from the foundation on a CPU."""
