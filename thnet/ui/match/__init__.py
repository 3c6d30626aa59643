"""The Match page: questions against an FAQ, the FAQ's check, topics, and duplicates."""
