"""The foundation: a small encoder, a teacher and its student. It needs a GPU."""
