"""Other models to compare with. Each turns a `Batch` into an `Output`, so the one loop trains them."""
