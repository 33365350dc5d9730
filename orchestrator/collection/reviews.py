"""reviews.jsonl: people's rulings on verdicts. Lines are only ever added, and no bundle changes."""

import fcntl
import io
import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, Field, ValidationError

from orchestrator.bundle.folder import parse_record, read_whole
from orchestrator.collection.finding import Sealed
from orchestrator.collection.public import opaque_id
from orchestrator.errors import BadInput
from orchestrator.formats import NEWER, Format, Model, decode_text, explain

MAX_UNREADABLE = 1000
Ruling = Literal["pass", "fail", "unsure"]
Key = tuple[str, int]
"""A bundle's digest, and a criterion's position in it."""


class Draw(Model):
    """A random sample of verdicts."""

    seed: int = Field(ge=0)
    size: int = Field(ge=1)


class Review(Model):
    format: Format
    bundle: str
    trial: str
    criterion: str
    position: int = Field(ge=0)
    reviewer: str = Field(pattern=r"\S", max_length=100)
    ruling: Ruling
    reason: str = Field(pattern=r"\S", max_length=10_000)
    at: AwareDatetime
    blind: Draw | None = None
    """The sample that it was made in, without sight of the verdict."""


class Reviews:
    def __init__(self, files: Iterable[Path]) -> None:
        self.by_verdict = defaultdict[Key, list[Review]](list)
        self.unreadable: list[str] = []
        found = dict[Review, None]()
        for path in files:
            try:
                lines = io.BytesIO(decode_text(read_whole(path, path), path).encode())
            except OSError as error:
                raise BadInput(f"{path}: cannot be read ({error.strerror}). Name a reviews.jsonl.") from error
            for number, line in (pair for pair in enumerate(lines, 1) if not pair[1].isspace()):
                try:
                    found[parse_record(line, Review, f"{path}:{number}")] = None
                except BadInput as error:
                    # Passing over a damaged line loses one ruling. Passing over a newer format would lose them all.
                    if NEWER in str(error):
                        raise
                    self.unreadable.append(str(error).partition("\n")[0])
                if len(self.unreadable) > MAX_UNREADABLE:
                    raise BadInput(f"{path}: over {MAX_UNREADABLE:,} of its lines are not reviews. Move it away.")
        for review in sorted(found, key=lambda one: one.at):
            self.by_verdict[review.bundle, review.position].append(review)

    def keep_only_what_fits(self, trials: Iterable[Sealed]) -> None:
        """A line that names one criterion and gives another's position cannot be applied to either."""
        whole = {one.digest: one.result.criteria for one in trials if not one.is_public}
        for (digest, position), some in self.by_verdict.items():
            if position < len(criteria := whole.get(digest, ())):
                names = (criteria[position].id, opaque_id(position))
                odd = (one for one in some if one.criterion not in names)
                self.unreadable += [f"{one.criterion} is not at position {position} of {one.trial}" for one in odd]
                some[:] = [one for one in some if one.criterion in names]

    def of(self, key: Key) -> list[Review]:
        """Oldest first."""
        return self.by_verdict.get(key, [])

    def ruling(self, key: Key) -> Literal["pass", "fail"] | None:
        """The majority of each reviewer's last word. Without one, the sealed verdict stands."""
        votes = Counter({review.reviewer: review.ruling for review in self.of(key)}.values())
        return "pass" if votes["pass"] > votes["fail"] else "fail" if votes["fail"] > votes["pass"] else None

    def add(
        self, trial: Sealed, position: int, reviewer: str, ruling: str, reason: str, blind: Draw | None = None
    ) -> Review:
        if trial.is_public:
            raise BadInput(f"{trial.name} is a public copy, whose evidence is withheld. Ask for a full export.")
        if trial.result.criteria[position].value is None:
            raise BadInput(f"{trial.name} is not scored, so it has no verdict to review. Finish or regrade it first.")
        given = {"reviewer": reviewer.strip(), "ruling": ruling, "reason": reason.replace("\r\n", "\n").strip()}
        if blank := next((name for name, text in given.items() if not text), None):
            raise BadInput(f"The {blank} is missing. Add it.")
        about = {"bundle": trial.digest, "trial": trial.result.trial, "criterion": trial.result.criteria[position].id}
        try:
            review = Review.model_validate(
                {"format": 1, "position": position, "at": datetime.now(UTC), "blind": blind}
                | about
                | {name: text.encode(errors="replace").decode() for name, text in given.items()}
            )
        except ValidationError as error:
            raise BadInput(explain(error, Review, "The review")) from error
        _append(trial.reviews_file, review)
        self.by_verdict[trial.digest, position].append(review)
        return review


def as_line(review: Review) -> bytes:
    return review.model_dump_json(exclude_defaults=True).encode() + b"\n"


def _append(path: Path, review: Review) -> None:
    try:
        # The folder may be a stranger's, with a link by this name.
        with os.fdopen(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW, 0o666), "a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            start = file.read(2) if file.seek(0) == 0 else b""
            if start in (b"\xff\xfe", b"\xfe\xff"):
                raise BadInput(f"{path} is UTF-16, so nothing can be added to it. Save it as UTF-8.")
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            file.write(b"\n" * (file.read(1) not in (b"", b"\n")) + as_line(review))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        fix = "Copy the runs to a folder that you can write in."
        raise BadInput(f"{path}: the review was not saved ({error.strerror}). {fix}") from error
