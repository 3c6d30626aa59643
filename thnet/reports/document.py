"""One HTML file that opens offline: no scripts, and nothing fetched."""

from __future__ import annotations

from datetime import date
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from thnet import __version__, language
from thnet.language import t
from thnet.messages import Message
from thnet.reports.pictures import Chart, to_svg
from thnet.reports.wording import markup

if TYPE_CHECKING:
    from pandas import DataFrame

STYLES = Path(__file__).parent / "assets"


class Report:
    """Add parts in reading order, then take `html()`. All text is shown as it is written."""

    def __init__(self, title: str | Message) -> None:
        self._title = markup(title)
        self._parts: list[str] = []

    def heading(self, text: str | Message) -> Report:
        return self.block(f"<h2>{markup(text)}</h2>")

    def paragraph(self, text: str | Message) -> Report:
        return self.block(f"<p>{markup(text)}</p>")

    def table(self, rows: DataFrame) -> Report:
        return self.block(rows.to_html(index=False, border=0, na_rep="", float_format=lambda x: f"{round(x, 4):,}"))

    def chart(self, chart: Chart) -> Report:
        return self.block(f"<figure>{to_svg(chart)}</figure>")

    def block(self, html: str) -> Report:
        """Add HTML of our own making, in which any user's text is already escaped."""
        self._parts.append(html)
        return self

    def html(self) -> str:
        style = "".join((STYLES / name).read_text(encoding="utf-8") for name in ("report.css", "cards.css"))
        made = t("Made with THNet {version} on {date}.", version=__version__, date=date.today().isoformat())
        head = (
            '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
            f"<title>{self._title}</title><style>{style}</style>"
        )
        body = "\n".join([f"<h1>{self._title}</h1>", *self._parts, f"<footer>{escape(made)}</footer>"])
        return f'<!doctype html>\n<html lang="{language.current()}"><head>{head}</head><body>{body}</body></html>\n'
