"""The topics of a list of questions: how alike they are, a tree of them, names, and a map."""
