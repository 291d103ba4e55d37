"""Code blocks of Markdown pages."""

import re


def read_code_blocks(page, language):
    """Return the contents of the fenced blocks of `language` in the file `page`."""
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)
