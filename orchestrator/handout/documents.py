"""A PDF's text and pages, by PDFium in a process of its own, since a small file can ask it for any memory and time."""

import base64
import contextlib
import json
import resource
import subprocess
import sys
from dataclasses import dataclass

from orchestrator.formats import size_in_words
from orchestrator.handout.pictures import LONGEST_SIDE, TooLarge, as_jpeg

MAX_PICTURED = 12
MAX_PAGES = 5000
MAX_MEMORY_BYTES = 1 << 30
MAX_SECONDS = 60
_TOO_MANY_PAGES = 3


@dataclass(frozen=True)
class Document:
    texts: list[str]
    """Of every page."""
    pictures: list[bytes]
    """Of the first pages."""


def read_pdf(content: bytes) -> Document:
    command = [sys.executable, "-P", "-m", __name__, str(MAX_SECONDS)]
    ended = subprocess.run(command, input=content, capture_output=True, check=False)
    if ended.returncode < 0 or b"MemoryError" in ended.stderr:
        raise TooLarge(f"drawing it takes over {size_in_words(MAX_MEMORY_BYTES)} or {MAX_SECONDS} s, or crashes")
    if ended.returncode == _TOO_MANY_PAGES:
        raise TooLarge(f"it has over {MAX_PAGES:,} pages")
    if ended.returncode:
        raise ValueError(ended.stderr.decode(errors="replace").strip().rpartition("\n")[2].rstrip("."))
    texts, pictures = json.loads(ended.stdout)
    return Document(texts, list(map(base64.b64decode, pictures)))


def _main(seconds: int) -> None:
    import pypdfium2

    limits = {resource.RLIMIT_DATA: MAX_MEMORY_BYTES, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        # A lower limit may be in force already.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    texts, pictures = [], list[str]()
    try:
        with pypdfium2.PdfDocument(sys.stdin.buffer.read()) as pdf:
            if len(pdf) > MAX_PAGES:
                sys.exit(_TOO_MANY_PAGES)
            # What was typed into a form is drawn only after this.
            pdf.init_forms()
            for page in pdf:
                texts.append(page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip())
                if len(pictures) < MAX_PICTURED:
                    picture = as_jpeg(page.render(LONGEST_SIDE / max(page.get_size())).to_pil())
                    pictures.append(base64.b64encode(picture).decode())
                page.close()
    except pypdfium2.PdfiumError as error:
        sys.exit(str(error))
    json.dump([texts, pictures], sys.stdout)


if __name__ == "__main__":
    _main(int(sys.argv[1]))
