"""The Match page's import of `percent`, until it takes it from `figures`."""

from thnet.reports.pair.figures import percent

__all__ = ["percent"]
