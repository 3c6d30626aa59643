"""How checkpoints/base is made from the public sets: `python -m recipes.base`."""
