"""From an attachment to an item: the file as it is, and the pictures and texts that can stand in for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from PIL import Image, ImageSequence

from orchestrator.errors import BadInput
from orchestrator.extras import require_extra
from orchestrator.formats import decode_text
from orchestrator.handout import frames, pictures
from orchestrator.handout.keeping import Kept, Made
from orchestrator.handout.kinds import Type, is_named_as_media, type_of
from orchestrator.handout.records import Item, Kind, Piece
from orchestrator.task.folder import Task
from orchestrator.tree.entries import unspell

# Gemini takes 20 MB in a request, as base64, and Anthropic 100 pages.
_MAX_NATIVE_BYTES, _MAX_NATIVE_PAGES = 14_000_000, 100
_MAX_SLICES = 6
MAX_ANIMATION_FRAMES = 5000
MAX_ANIMATION_PIXELS = 5_000_000_000


def derive(task: Task, name: str, speech_model: str | None) -> Made:
    """With no `speech_model`, speech that the task has not written down is left without a transcript."""
    content, where = task.file(unspell(name)), task.folder / unspell(name)
    own = task.transcript_of(name)
    stem = re.sub(r"[^A-Za-z0-9]+", "-", PurePosixPath(name).stem)[:40]
    folder = f"derived/{task.attachments.index(name) + 1}-{stem}"
    kept = Kept(folder, name, task.visible.tree[name].sha256, own and task.visible.tree[own].sha256, speech_model)
    if made := kept.get():
        return made
    transcript = decode_text(task.file(unspell(own)), task.folder / unspell(own)).strip() if own else None
    if own and not transcript:
        raise BadInput(f"{task.folder / unspell(own)}: it is empty. Write down what is said, or remove the file.")
    found = type_of(content)
    work = _Work(name, folder, content, found, found.kind, is_native=bool(found.suffixes))
    try:
        if found.kind in ("text", "file") and is_named_as_media(name):
            raise ValueError("its content is not what its name says")
        if found.kind == "image":
            work.picture()
        elif found.kind == "document":
            work.document()
        elif found.kind in ("audio", "video"):
            work.recording(transcript, speech_model, str(where))
        elif found.kind == "text":
            work.text(str(where))
    except pictures.TooLarge as error:
        raise BadInput(f"{where}: {error}. Attach a smaller or shorter one.") from error
    except (ValueError, OSError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        reason = re.sub(r" <_io.*", "", str(error))
        raise BadInput(f"{where}: cannot be read ({reason}). Save it again as PNG, JPEG, PDF, MP3 or MP4.") from error
    return kept.put(work.made())


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


@dataclass
class _Work:
    name: str
    folder: str
    content: bytes
    type: Type
    kind: Kind
    is_native: bool
    pieces: list[Piece] = field(default_factory=list)
    contents: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    lacks_transcript: bool = False

    def _add(self, file: str, content: bytes | str, caption: str) -> None:
        path, is_text = f"{self.folder}/{file}", isinstance(content, str)
        self.pieces.append(Piece(path=path, media_type="text/plain" if is_text else "image/jpeg", caption=caption))
        self.contents[path] = content.encode(errors="replace") if isinstance(content, str) else content

    def text(self, where: str) -> None:
        """An agent's tools take UTF-16 for a binary file."""
        if b"\0" in self.content:
            self._add("text.txt", decode_text(self.content, where), "its text")

    def picture(self) -> None:
        image = pictures.opened(self.content)
        if getattr(image, "is_animated", False) and image.format in ("GIF", "PNG", "WEBP"):
            self.kind, self.is_native = "video", False
            pauses = _pauses(image)
            return self._frames(frames.stills_of(_animation(image, pauses), sum(pauses)))
        self.is_native &= pictures.fits(image, len(self.content))
        parts = [] if self.is_native else pictures.slices(image, _MAX_SLICES)
        for number, part in enumerate(parts, 1):
            caption = f"part {number} of {len(parts)}, from the top" if len(parts) > 1 else "a copy made to fit"
            self._add(f"picture-{number}.jpg", pictures.as_jpeg(part), caption)
        return None

    def document(self) -> None:
        from orchestrator.handout.documents import read_pdf

        pdf = read_pdf(self.content)
        self.is_native &= len(pdf.texts) <= _MAX_NATIVE_PAGES
        if any(pdf.texts):
            pages = (f"[page {number}]\n{text}" for number, text in enumerate(pdf.texts, 1))
            self._add("text.txt", "\n\n".join(pages), "its text")
        for number, picture in enumerate(pdf.pictures, 1):
            self._add(f"page-{number:02}.jpg", picture, f"page {number}")
        if len(pdf.pictures) < len(pdf.texts):
            self.notes.append(f"Only the first {len(pdf.pictures)} of its {len(pdf.texts)} pages are pictured.")

    def recording(self, transcript: str | None, speech_model: str | None, where: str) -> None:
        from orchestrator.handout import recordings

        if self.kind == "video":
            stills = recordings.stills(self.content)
            self._frames(stills)
            # Under a video's name, providers refuse what has no picture.
            self.kind, self.is_native = ("video", self.is_native) if stills else ("audio", False)
        samples = recordings.sound(self.content)
        if transcript is not None:
            self._add("transcript.txt", transcript, "a transcript")
        elif samples and speech_model:
            from orchestrator.handout.speech import transcribe

            what = f"{where} has sound and no transcript. Write one in {PurePosixPath(where).name}.txt beside it."
            for module in ("torch", "transformers"):
                require_extra("speech", module, f"{what} To have one made, orchestrate")
            self._add("transcript.txt", transcribe(samples, speech_model), f"a transcript made by {speech_model}")
        elif samples:
            self.lacks_transcript = True
        elif self.kind == "audio":
            raise ValueError("it is silent")

    def _frames(self, stills: list[frames.Still]) -> None:
        kept = frames.chosen(stills)
        for number, still in enumerate(kept, 1):
            span = f"from {_clock(still.start)} to {_clock(still.end)}"
            self._add(f"frame-{number:02}.jpg", still.jpeg, f"frame {number}, {span}")
        if len(kept) < len(stills):
            self.notes.append("The picture also changes between these frames.")

    def made(self) -> Made:
        native = None
        if self.is_native and len(self.content) <= _MAX_NATIVE_BYTES:
            # Agents go by a file's ending, and some split its path at a comma or a space.
            is_plain = re.fullmatch(r"[A-Za-z0-9_./-]+", self.name) and self.name.endswith(self.type.suffixes)
            path = self.name if is_plain else f"{self.folder}/file{self.type.suffixes[0]}"
            native = Piece(path=path, media_type=self.type.media_type, caption="the file")
            self.contents |= {} if is_plain else {path: self.content}
        item = Item(
            name=self.name,
            kind=self.kind,
            native=native,
            derived=tuple(self.pieces),
            notes=tuple(self.notes),
            lacks_transcript=self.lacks_transcript,
        )
        return item, self.contents


def _pauses(image: Image.Image) -> list[float]:
    count, pauses = getattr(image, "n_frames", 1), []
    for frame in ImageSequence.Iterator(image):
        # A frame may be larger than those before it.
        pictures.check_size(*frame.size)
        if count > MAX_ANIMATION_FRAMES or count * frame.width * frame.height > MAX_ANIMATION_PIXELS:
            raise pictures.TooLarge(f"it has over {MAX_ANIMATION_FRAMES:,} frames or {MAX_ANIMATION_PIXELS:,} pixels")
        pauses.append((frame.info.get("duration") or 100) / 1000)
    return pauses


def _animation(image: Image.Image, pauses: list[float]) -> Iterator[tuple[float, Image.Image]]:
    time = 0.0
    for pause, frame in zip(pauses, ImageSequence.Iterator(image), strict=True):
        yield time, frame
        time += pause
