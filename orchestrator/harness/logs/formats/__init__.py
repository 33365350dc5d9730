"""One reader for each format of log. A new one is a class here, and a place in READERS."""

from orchestrator.harness.logs.formats.atif import Atif
from orchestrator.harness.logs.formats.camel import Camel
from orchestrator.harness.logs.formats.chat import Chat, Kimi, Mini
from orchestrator.harness.logs.formats.claude import Claude, Qwen
from orchestrator.harness.logs.formats.codex import Codex
from orchestrator.harness.logs.formats.copilot import Copilot
from orchestrator.harness.logs.formats.cursor import Cursor
from orchestrator.harness.logs.formats.deepseek import DeepSeek
from orchestrator.harness.logs.formats.gemini import Gemini
from orchestrator.harness.logs.formats.opencode import Opencode
from orchestrator.harness.logs.formats.reader import Reader

# Where two recognise a log, the first has it.
READERS: tuple[type[Reader], ...] = (
    Codex,
    Qwen,
    Claude,
    Cursor,
    Copilot,
    DeepSeek,
    Opencode,
    Gemini,
    Camel,
    Atif,
    Chat,
    Mini,
    Kimi,
)
