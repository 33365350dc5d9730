"""task.yaml."""

import contextlib
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from orchestrator.formats import Format, Model, Name, PathText
from orchestrator.task.steps import Address, Viewport
from orchestrator.tree.ignore import Ignore

Port = Annotated[int, Field(ge=1, le=65535)]
Region = str | tuple[float, float, float, float]
_HUGE = 10**12
COMPOSE = "docker compose up"
_BOX = ("x", "y", "width", "height")

_DEPENDENCIES = ("node_modules", ".venv", "__pycache__", ".pnpm-store", ".pytest_cache")
_CACHES = (".cache", ".vite", ".next", ".nuxt", ".svelte-kit", ".parcel-cache", ".turbo", "*.tsbuildinfo")
_DATABASES = tuple(
    f"*.{kind}{side}" for kind in ("db", "sqlite", "sqlite3") for side in ("", "-wal", "-shm", "-journal")
)
_RUNTIME_DATA = ("*.log", "nohup.out", *_DATABASES)
# Without a build these may be the very files that are served.
_BUILD_OUTPUTS = ("/dist/", "/build/", "/out/")


class Work(Model):
    """The folder that the agent works in, and that is collected."""

    workdir: str = "/app"
    ignore: tuple[str, ...] = ()

    @field_validator("workdir")
    @classmethod
    def _folder_of_its_own(cls, workdir: str) -> str:
        path = PurePosixPath(workdir)
        if not path.is_absolute() or ".." in path.parts or len(path.parts) < 2 or path.parts[1] == "orchestrate":
            raise ValueError("give the absolute path of a folder of its own in the image, such as /app")
        return str(path)

    @field_validator("ignore")
    @classmethod
    def _valid_patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        Ignore(patterns)
        return patterns

    @property
    def ignored(self) -> Ignore:
        return Ignore(self.ignore)


class App(Work):
    install: str | None = None
    build: str | None = None
    start: str = Field(pattern=r"\S")
    port: Port
    ports: tuple[Port, ...] = ()
    source: PathText | None = None
    unneeded: tuple[str, ...] = ()
    """Outside hosts that the app asks for and works without."""
    scaffold: bool = False
    """The app is only a starting point, so there is no original to compare with."""

    @property
    def is_composed(self) -> bool:
        return self.start == COMPOSE

    @property
    def ignored(self) -> Ignore:
        outputs = _BUILD_OUTPUTS if self.build else ()
        return Ignore((*_DEPENDENCIES, *_CACHES, *_RUNTIME_DATA, *outputs, *self.ignore, ".git"))


class Limits(Model):
    agent_seconds: float = Field(1800, gt=0)
    idle_seconds: float = Field(600, gt=0)
    build_seconds: float = Field(600, gt=0)
    start_seconds: float = Field(60, gt=0)
    memory: int = Field(4096, ge=64, lt=_HUGE, description="MB")
    cpus: float = Field(2, ge=0.1)
    processes: int = Field(1024, ge=64, lt=_HUGE)
    disk: int = Field(8192, ge=1, lt=_HUGE, description="MB")
    output: int = Field(256, ge=1, lt=_HUGE, description="MB")
    submission: int = Field(256, ge=1, lt=_HUGE, description="MB")
    cost: float = Field(5, gt=0, description="US dollars")
    tokens: int | None = Field(None, gt=0, lt=_HUGE)
    requests: int = Field(500, gt=0, lt=_HUGE)
    judge_cost: float = Field(5, gt=0, description="US dollars")
    judge_tokens: int | None = Field(None, gt=0, lt=_HUGE)

    @field_validator("memory", "disk", "output", "submission", mode="before")
    @classmethod
    def _megabytes(cls, size: object) -> object:
        if not isinstance(size, str):
            return size
        text = size.strip().lower().removesuffix("b").removesuffix("i")
        try:
            return round(float(text.rstrip("mg")) * (1024 if text.endswith("g") else 1))
        except (ValueError, OverflowError):
            raise ValueError("give a size such as 512m or 2g; a bare number is megabytes") from None


class Selection(Model):
    page: Address = "/"
    region: Region | None = None
    """A CSS selector, or [x, y, width, height] in pixels on the page."""

    @field_validator("region", mode="wrap")
    @classmethod
    def _selector_or_box(cls, given: object, validate: ValidatorFunctionWrapHandler) -> object:
        if isinstance(given, dict) and given.keys() == set(_BOX):
            given = [given[side] for side in _BOX]
        with contextlib.suppress(ValidationError):
            region = validate(given)
            if not isinstance(region, tuple) or (min(region) >= 0 and min(region[2:]) > 0):
                return region
        raise ValueError("give a CSS selector, or [x, y, width, height] in pixels on the page")

    def __str__(self) -> str:
        if isinstance(self.region, tuple):
            box = ", ".join(f"{side} {pixels:g}" for side, pixels in zip(_BOX, self.region, strict=True))
            return f"The user was on the page {self.page}, and selected this box, in pixels: {box}."
        region = f", and selected what matches `{self.region}`" if self.region else ""
        return f"The user was on the page {self.page}{region}."


class Turn(Model):
    """A line of history.jsonl."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    role: Literal["user", "assistant"]
    content: str


class TaskSpec(Model):
    format: Format
    id: Name
    track: str
    title: str | None = None
    request: str = Field(pattern=r"\S", max_length=500_000)
    changes: tuple[Literal["structure", "style", "interactivity", "content"], ...] = ()
    app: App | None = None
    work: Work | None = None
    """For a task with no app."""
    limits: Limits = Limits()
    history: PathText | None = None
    attachments: tuple[PathText, ...] | None = None
    selection: Selection | None = None
    network: Literal["none", "packages"] = "none"
    viewport: Viewport = Viewport(width=1280, height=800)
    verifier: PathText | None = None
    condition: Name | None = None
    """Which variant of a task this is, for reports to split by."""

    @property
    def work_folder(self) -> Work:
        return self.app or self.work or Work()

    @property
    def first_page(self) -> str:
        return self.selection.page if self.selection else "/"
