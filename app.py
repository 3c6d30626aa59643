"""Explore: judge one pair of sentences, and see why."""

from thnet.ui import frame
from thnet.ui.language import t

frame.set_up(t("Explore"), t("Do two Chinese sentences mean the same? See the verdict, and why."))
