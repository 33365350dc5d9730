"""What can be checked of every page without running it."""

import re
import shlex

import pytest

from orchestrator.cli.parser import make_parser
from tests.support import manual

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (manual.ROOT / "docs").glob("*.md"))]


def prose(path):
    return re.sub(r"(?ms)^```.*?^```$", "", path.read_text())


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)$", prose(path))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    path, broken = manual.ROOT / page, []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(path)):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_readme_leads_to_every_page():
    readme = (manual.ROOT / "README.md").read_text()
    assert [page for page in PAGES[1:] if f"({page})" not in readme] == []


def test_every_command_that_is_shown_is_understood():
    shown = [text for page in PAGES for _, text in manual.blocks(page, "sh")]
    shown += [line for page in PAGES for line in re.findall(r"(?m)^ {4}(.*)", prose(manual.ROOT / page))]
    commands = re.findall(r"(?m)^(?:\./)?orchestrate (?!canary)(.*?)(?: [<>|].*)?$", "\n".join(shown))
    parser = make_parser()
    assert len(commands) > 50
    for command in commands:
        assert parser.parse_args(shlex.split(command, comments=True)), command
