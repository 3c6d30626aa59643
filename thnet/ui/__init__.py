"""The app: its frame, widgets, charts and translations."""
