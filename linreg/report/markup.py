"""HTML fragments in which the user's text is escaped."""

from __future__ import annotations

import html

from purematrix.console import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

MAX_TEXT_LENGTH = 10_000


def escape_text(text: str, max_length: int = MAX_TEXT_LENGTH) -> str:
    """Truncate `text` to `max_length`, and escape its markup and control characters.

    >>> escape_text("<b>old", max_length=4)
    '&lt;b&gt;…'
    """
    if len(text) > max_length:
        text = text[: max_length - 1] + "…"
    return html.escape(printable(text))


def render_elements(tag: str, texts: Iterable[str]) -> str:
    """Return one `tag` element for each of `texts`."""
    return "".join(f"<{tag}>{escape_text(text)}</{tag}>" for text in texts)


def render_table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    """Return a scrollable table, in which the first cell of each row is its heading."""
    head = ""
    if header:
        head = f"<thead><tr>{render_elements('th', header)}</tr></thead>"
    body = "".join(
        f"<tr>{render_elements('th', row[:1])}{render_elements('td', row[1:])}</tr>"
        for row in rows
    )
    return f'<div class="scroll"><table>{head}<tbody>{body}</tbody></table></div>'
