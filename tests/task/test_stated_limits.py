"""The table in docs/limits.md gives the code's own numbers."""

import re
from pathlib import Path

from orchestrator.authoring.conversations import reading
from orchestrator.authoring.making.from_folder import ROOM
from orchestrator.batch import lock
from orchestrator.browser import chromium, journal
from orchestrator.bundle import folder as bundle
from orchestrator.canvas import nodes as design
from orchestrator.canvas import rest
from orchestrator.collection import archive
from orchestrator.compose import plan, syntax, variables, workspace
from orchestrator.formats import nodes, parsing, text
from orchestrator.gateway import server, streams
from orchestrator.handout import deriving, documents, pictures, recordings
from orchestrator.harness import output
from orchestrator.harness.logs import source, transcript
from orchestrator.pattern import stage
from orchestrator.sandbox import transfer
from orchestrator.task import folder, steps, writing
from orchestrator.task.spec import Limits
from orchestrator.tracks.sandboxed import place
from orchestrator.tree import diff, folders, patch

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
UNITS = {"": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}
FIXED = {
    "A request to the gateway": [server.MAX_REQUEST_BYTES, server.MAX_REQUEST_VALUES],
    "A trial's calls that are open or waiting": [server.MAX_WAITING],
    "Trials in a batch": [lock.MAX_TRIALS],
    "A YAML file, or a history": [text.MAX_FILE_BYTES],
    "YAML nesting": [nodes.MAX_DEPTH],
    "YAML with its aliases expanded": [nodes.MAX_NODES, parsing.MAX_EXPANDED_BYTES],
    "A task's folder, or `--workspace`": [
        folders.MAX_FILES,
        folders.MAX_BYTES,
        folders.MAX_DEPTH,
        folders.MAX_NAME_BYTES,
    ],
    "An app for `task new`": [ROOM.size],
    "The work folder in a task's image": [transfer.MAX_ENTRIES, place.MAX_ORIGINAL_BYTES],
    "A data set's file, for `import`": [writing.MAX_SOURCE_BYTES],
    "Attachments": [folder.MAX_ATTACHMENTS, folder.MAX_ATTACHMENT_BYTES],
    "An attached picture": [pictures.MAX_PIXELS],
    "An animated picture": [deriving.MAX_ANIMATION_FRAMES, deriving.MAX_ANIMATION_PIXELS],
    "A video or a sound": [recordings.MAX_MINUTES],
    "A PDF": [documents.MAX_PAGES, documents.MAX_MEMORY_BYTES, documents.MAX_SECONDS],
    "A design's file": [rest.MAX_BYTES],
    "The work folder that an agent leaves": [transfer.MAX_ENTRIES, folders.MAX_NAME_BYTES],
    "`--patch`": [patch.MAX_PATCH_BYTES, patch.MAX_PATCHED_FILES, patch.MAX_PATCHED_BYTES],
    "`diff.patch` in a bundle": [diff.MAX_DIFF_BYTES],
    "A Compose file, env file or Dockerfile": [workspace.MAX_TEXT_BYTES],
    "A Compose app": [plan.MAX_SERVICES, syntax.MAX_LISTED],
    "Compose variables, expanded": [variables.MAX_VALUE_LENGTH, variables.MAX_TOTAL_LENGTH],
    "A design": [design.MAX_NODES, design.MAX_DEPTH, design.MAX_CONTENT],
    "An agent's stdout or stderr": [output.MAX_LOG_BYTES],
    "An event in a provider's reply": [streams.MAX_EVENT_BYTES],
    "A line of a log": [source.MAX_LINE_BYTES, source.MAX_LINE_TOKENS],
    "A log that is one JSON value": [source.MAX_DOCUMENT_BYTES],
    "A text in a trajectory": [transcript.MAX_TEXT],
    "A packed log, unpacked": [source.MAX_UNPACKED_BYTES, source.MAX_RATIO],
    "A conversation log": [reading.MAX_LOG_BYTES],
    "The browser": [chromium._RESOURCES.memory_mb << 20],
    "Matches of a target": [steps.MAX_MATCHES],
    "Console errors or requests in a step": [journal.MAX_PER_STEP],
    "`trace.zip`": [chromium._MAX_TRACE_BYTES],
    "A page for `pattern build`": [stage.MAX_FILE_BYTES],
    "A record in a bundle": [bundle.MAX_RECORD_BYTES, bundle.MAX_RECORD_TOKENS],
    "A zip": [archive.MAX_ENTRIES, archive.MAX_DEPTH, archive.MAX_LISTING_BYTES],
    "A zip, unpacked": [archive.MAX_UNPACKED_BYTES, archive.MAX_RATIO],
}


def numbers_in(cell):
    found = re.findall(r"(none|\d[\d,]*) ?([KMG]B)?", cell)
    return [None if number == "none" else int(number.replace(",", "")) * UNITS[unit] for number, unit in found]


def test_table_has_every_default_and_each_fixed_limit_as_the_code_has_it():
    rows = re.findall(r"(?m)^\| (.+?) \| ([^|]+) \| .+ \|$", PAGE.read_text())[1:]
    stated = {what: numbers_in(cell) for what, cell in rows}
    assert {what: stated.pop(what, None) for what in FIXED} == FIXED
    defaults = {
        key.strip("`"): number
        for keys, numbers in stated.items()
        for key, number in zip(keys.split(", "), numbers, strict=True)
    }
    assert defaults == Limits().model_dump()
