"""The one action vocabulary. docs/probes.md is its manual."""

import json
import re
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from orchestrator.formats import Model, PathText

MAX_MATCHES = 1000


def is_pattern(text: str) -> bool:
    return len(text) > 2 and text[0] == text[-1] == "/"


def _valid_pattern(text: str) -> str:
    # Case is always ignored. Read as plain text, /.../i would match nothing, and every absence would hold.
    text = re.sub(r"(?s)^(/.+/)(i|gi|ig)$", r"\1", text)
    if is_pattern(text):
        try:
            # Patterns run in the browser. Python reads the same syntax, but for named groups.
            re.compile(re.sub(r"\(\?<(\w+)>", "(", text[1:-1]))
        except re.error as error:
            # Only JavaScript allows a look-behind of varying width, and more escapes.
            if not error.msg.startswith(("look-behind", "bad escape \\")):
                raise ValueError(f"{text} is not a valid pattern: {error.msg}") from error
    return text


def _local_address(address: str) -> str:
    if not re.match(r"/(?![/\\])|http://localhost:\d+(/|$)", address):
        raise ValueError("give a path such as /settings, or http://localhost:PORT/ for another of the app's ports")
    return address


def _shorthand(key: str) -> BeforeValidator:
    """Lets a lone value stand for {key: value}."""
    return BeforeValidator(lambda value: value if isinstance(value, dict | Model | None) else {key: value})


Address = Annotated[str, AfterValidator(_local_address)]
Matcher = Annotated[str, AfterValidator(_valid_pattern)]
Wording = Annotated[str, Field(pattern=r"\S"), AfterValidator(_valid_pattern)]
Point = tuple[float, float]
Side = Literal["left", "right", "top", "bottom", "width", "height", "center_x", "center_y"]


class MaybeTarget(Model):
    role: str | None = None
    name: Wording | None = None
    label: Wording | None = None
    text: Wording | None = None
    css: str | None = None
    within: "Target | None" = None
    nth: int | None = None

    @property
    def has_target(self) -> bool:
        return bool(self.role or self.label or self.text or self.css)

    def target(self) -> dict[str, Any]:
        return self.model_dump(include=set(MaybeTarget.model_fields), exclude_none=True)

    @model_validator(mode="after")
    def _one_way_to_find_it(self) -> Self:
        if sum(bool(way) for way in (self.role, self.label, self.text, self.css)) > 1:
            raise ValueError("use only one of role, label, text and css; narrow it with name, within or contains")
        if self.name and not self.role:
            raise ValueError("name goes with role; add a role, or use label or text")
        if not self.has_target and (self.within or self.nth is not None):
            raise ValueError("within and nth narrow a target; add role, label, text or css")
        return self


class Target(MaybeTarget):
    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.has_target:
            raise ValueError("name a target with role, label, text or css")
        return self


class Pointed(Target):
    at: Point | None = None


class Click(Pointed):
    button: Literal["left", "right", "middle"] = "left"
    double: bool = False
    times: int = Field(1, ge=1, le=100)
    if_enabled: bool = False
    if_shown: bool = False


class Fill(Target):
    value: str


class Select(Target):
    option: Wording


class Press(MaybeTarget):
    key: str = Field(min_length=1)
    times: int = Field(1, ge=1, le=1000)


class Drag(Pointed):
    to: Pointed | None = None
    by: Point | None = None
    hold: bool = False
    """The button stays down until the next action."""

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        if (self.to is None) == (self.by is None):
            raise ValueError("give either to (a target) or by ([dx, dy])")
        return self


class Scroll(MaybeTarget):
    by: Point


class MadeFile(Model):
    """With no text, a picture in the format that its name asks for."""

    name: str = Field(pattern=r"^[^/\\]{1,200}$")
    text: str | None = Field(None, max_length=100_000)

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if self.text is None and not self.name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp")):
            raise ValueError("give the file's text, or a name that ends in .png, .jpg, .gif or .webp")
        return self


class Upload(Target):
    files: tuple[PathText, ...] = ()
    make: MadeFile | None = None

    @model_validator(mode="after")
    def _inside_the_task(self) -> Self:
        if not (self.files or self.make):
            raise ValueError("give files (paths inside the task) or make ({name: a.csv, text: ...})")
        if any(PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts for name in self.files):
            raise ValueError("name files by their path inside the task's folder, such as hidden/logo.png")
        return self


class Dialog(Model):
    answer: Literal["accept", "dismiss"] = "accept"
    text: str | None = None


class Viewport(Model):
    width: int = Field(ge=200, le=4000)
    height: int = Field(ge=200, le=4000)


class Bounds(Model):
    equals: float | None = None
    min: float | None = None
    max: float | None = None

    def holds(self, value: float, tolerance: float = 0) -> bool:
        equals = 0 if (self.equals, self.min, self.max) == (None, None, None) else self.equals
        return (
            (equals is None or abs(value - equals) <= tolerance)
            and (self.min is None or value >= self.min)
            and (self.max is None or value <= self.max)
        )


class Measure(Bounds):
    tolerance: float = Field(1, ge=0)
    of: Target | None = None
    side: Side | None = None


class Measuring(Target):
    style: tuple[str, ...] = Field((), max_length=12)


class Expect(MaybeTarget):
    shown: bool = True
    contains: Wording | None = None
    count: Annotated[Bounds | None, _shorthand("equals")] = None
    value: Matcher | None = None
    enabled: bool | None = None
    checked: bool | None = None
    focused: bool | None = None
    style: dict[str, Matcher] = Field(default_factory=dict)
    box: dict[Side, Annotated[Measure, _shorthand("equals")]] = Field(default_factory=dict)
    url: Wording | None = None
    dialog: Wording | None = None
    download: Wording | None = None

    @property
    def bounds(self) -> Bounds | None:
        """How many shown matches there must be, for a count or an absence."""
        return self.count if self.shown else Bounds(equals=0)

    @property
    def is_positive(self) -> bool:
        """Whether it needs something on the page, so that an empty page cannot meet it."""
        return self.has_target and not (self.bounds and self.bounds.holds(0))

    @model_validator(mode="after")
    def _checks_one_thing(self) -> Self:
        subjects = [self.has_target, self.url, self.dialog, self.download]
        if sum(map(bool, subjects)) != 1:
            raise ValueError("check exactly one of: a target (role, label, text or css), url, dialog or download")
        if not self.has_target and len(self.model_dump(exclude_defaults=True)) > 1:
            raise ValueError("url, dialog and download take no further keys; use another expect")
        if self.count and (not self.shown or self.nth is not None):
            raise ValueError("count goes with neither shown: false nor nth; remove one")
        if self.count and max(bound or 0 for _, bound in self.count) >= MAX_MATCHES:
            raise ValueError(f"only {MAX_MATCHES:,} matches are looked at; count fewer, by narrowing it with within")
        return self


class Step(Model):
    goto: Address | None = None
    reload: bool | None = None
    back: bool | None = None
    viewport: Viewport | None = None
    dialog: Annotated[Dialog | None, _shorthand("answer")] = None
    click: Click | None = None
    hover: Pointed | None = None
    fill: Fill | None = None
    select: Select | None = None
    check: Target | None = None
    uncheck: Target | None = None
    press: Annotated[Press | None, _shorthand("key")] = None
    drag: Drag | None = None
    scroll: Scroll | None = None
    upload: Upload | None = None
    wait: float | None = Field(None, gt=0, le=60)
    expect: Expect | None = None
    measure: Measuring | None = None
    look: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_word(cls, value: Any) -> Any:
        return {value: True} if value in ("reload", "back", "look") else value

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(bool(value) for _, value in self) != 1:
            raise ValueError("a step has exactly one action or check; start each with its own dash")
        return self

    @property
    def verb(self) -> str:
        return next(name for name, value in self if value)

    @property
    def is_action(self) -> bool:
        return self.verb not in ("expect", "measure", "look")

    @property
    def is_interaction(self) -> bool:
        return self.is_action and self.verb not in ("goto", "dialog", "wait")

    def __str__(self) -> str:
        value = self.model_dump(mode="json", exclude_defaults=True)[self.verb]
        return self.verb if value is True else f"{self.verb} {_flow(value)}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    return value if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else json.dumps(value)
