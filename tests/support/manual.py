"""The manual's examples, as tests take them from its pages."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def blocks(page, language=None):
    """Each fenced block's language and text."""
    found = re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [(kind, text) for kind, text in found if language in (None, kind)]


def file_named(text):
    """A block that stands for a file names it in a comment on its first line."""
    return (named := re.match(r"(?:#|<!--) ([\w./-]+\.\w+)(?: -->)?\n", text)) and named[1]


def without_name(text):
    return text.partition("\n")[2] if text.startswith("<!--") else text


def files(page):
    return {name: text for _, text in blocks(page) if (name := file_named(text))}
