"""The network, its inputs and its losses."""
