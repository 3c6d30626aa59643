"""The Match page: questions against an FAQ, and duplicates in a list."""
