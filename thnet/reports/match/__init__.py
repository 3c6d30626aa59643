"""Matches, the check of an FAQ and topics as tables, charts and HTML reports."""
