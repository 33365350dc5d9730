"""Reads and writes Figma's REST form, in which every box is on the page."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import jiter
from pydantic import Field, ValidationError

from orchestrator.canvas.geometry import Affine, Box
from orchestrator.canvas.graphics import plain_path
from orchestrator.canvas.nodes import (
    FRAMES,
    MAX_DEPTH,
    MAX_NODES,
    BadCall,
    Node,
    Number,
    Outline,
    Point,
    Rest,
    Size,
    excess,
)
from orchestrator.canvas.outlines import combined, transformed
from orchestrator.errors import BadInput
from orchestrator.formats import decode_text, explain, read_bytes

Json = dict[str, Any]
MAX_BYTES = 64 << 20
PAGE_ID = "0:1"
_OURS = ("children", "place", "width", "height")
_WITH_GEOMETRY = ("VECTOR", "STAR", "REGULAR_POLYGON", "BOOLEAN_OPERATION", "ELLIPSE")
_Row = tuple[Number, Number, Number]


class Bounds(Rest):
    x: Number
    y: Number
    width: Size
    height: Size

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)


class _Placing(Rest):
    absolute_bounding_box: Bounds | None = None
    relative_transform: tuple[_Row, _Row] | None = None
    rotation: Number = 0
    size: Point | None = None
    children: Annotated[list[Json], Field(max_length=MAX_NODES)] = Field(default_factory=list)


def read_export(path: Path) -> bytes:
    return read_bytes(path, MAX_BYTES, "Export one frame.")


def top_of(data: bytes, where: Path | str) -> Json:
    """The top node of an export, or of a document its first page."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{where}: larger than {MAX_BYTES >> 20} MB. Export one frame.")
    try:
        top = jiter.from_json(decode_text(data, where).encode(), catch_duplicate_keys=True, allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"{where}: not valid JSON: {error}. Export it again.") from error
    if isinstance(top, dict) and isinstance(top.get("nodes"), dict):
        top = next(iter(top["nodes"].values()), None)
    top = top.get("document", top) if isinstance(top, dict) else None
    if isinstance(top, dict) and top.get("type") == "DOCUMENT" and isinstance(top.get("children"), list):
        top = next(iter(top["children"]), None)
    if not (isinstance(top, dict) and isinstance(top.get("type"), str)):
        raise BadInput(
            f'{where}: it holds no node. Give Figma\'s REST form, as in {{"document": {{"type": "FRAME"}}}}.'
        )
    return top


def read_page(data: bytes, where: Path | str) -> Node:
    """A page with the export on it. Boxes are as the export has them, whatever our own layout would give."""
    top = top_of(data, where)
    given = top if top["type"] == "CANVAS" else {"children": [top]}
    page = _Reader(where).node({"name": "Page 1", **given, "id": PAGE_ID, "type": "CANVAS"}, Affine(), None, 0)
    if problem := excess(page):
        raise BadInput(f"{where}: it has {problem}. Export a smaller part.")
    return Node(id=PAGE_ID, type="CANVAS", name=page.name, children=page.children)


class _Reader:
    def __init__(self, where: Path | str) -> None:
        self._where, self._ids = where, set[str]()

    def node(self, given: Json, outer: Affine, parent: Node | None, depth: int) -> Node:
        if depth > MAX_DEPTH or len(self._ids) > MAX_NODES:
            raise BadInput(f"{self._where}: over {MAX_NODES:,} nodes or {MAX_DEPTH} levels. Export a smaller part.")
        name = str(given.get("id", "node"))
        while name in self._ids:
            name += f"-{len(self._ids)}"
        self._ids.add(name)
        known = {key: value for key, value in given.items() if value is not None}
        try:
            placing = _Placing.model_validate(known)
            own = {key: value for key, value in known.items() if key not in _OURS}
            node = Node.model_validate(_sizing(own, parent) | own | {"id": name})
            node = _placed(node, placing, outer) if parent else node
            inner = outer @ node.place
            node = node.but(children=tuple(self.node(one, inner, node, depth + 1) for one in placing.children))
            return _with_outlines(node)
        except ValidationError as error:
            raise BadInput(explain(error, Node, f"{self._where}, node {name[:40]}")) from error
        except BadCall as error:
            raise BadInput(f"{self._where}, node {name[:40]}: {error}") from error


def _sizing(given: Json, parent: Node | None) -> Json:
    """Older exports say it with other keys."""
    sizes, style = ["FIXED", "FIXED"], given.get("style")
    if isinstance(style, dict):
        resize = style.get("textAutoResize")
        sizes = [
            "HUG" if resize in some else "FIXED" for some in (["WIDTH_AND_HEIGHT"], ["WIDTH_AND_HEIGHT", "HEIGHT"])
        ]
    if given.get("layoutMode") in ("HORIZONTAL", "VERTICAL"):
        keys = ["primaryAxisSizingMode", "counterAxisSizingMode"][:: 1 if given["layoutMode"] == "HORIZONTAL" else -1]
        sizes = ["FIXED" if given.get(key) == "FIXED" else "HUG" for key in keys]
    if parent and parent.has_layout:
        main = int(parent.layout_mode == "VERTICAL")
        sizes[main] = "FILL" if given.get("layoutGrow") else sizes[main]
        sizes[1 - main] = "FILL" if given.get("layoutAlign") == "STRETCH" else sizes[1 - main]
    return {"layoutSizingHorizontal": sizes[0], "layoutSizingVertical": sizes[1]}


def _placed(node: Node, placing: _Placing, outer: Affine) -> Node:
    turn = Affine.turned(placing.rotation)
    if rows := placing.relative_transform:
        given = Affine(rows[0][0], rows[1][0], rows[0][1], rows[1][1])
        turn = given if 0.01 < abs(given.determinant) < 100 and max(map(abs, given)) < 100 else turn
    world = outer @ turn
    if not 1e-6 < abs(world.determinant) < 1e6:
        raise BadCall("its transforms, taken together, scale it too far. Export it again.")
    box = placing.absolute_bounding_box.box if placing.absolute_bounding_box else Box(outer.x, outer.y, 0, 0)
    width, height = (abs(placing.size.x), abs(placing.size.y)) if placing.size else _size_within(box, world)
    now = world.bounds(width, height)
    dx, dy = (box[axis] - now[axis] + (box[2 + axis] - now[2 + axis]) / 2 for axis in (0, 1))
    return node.but(place=outer.inverse @ world.moved(dx, dy), width=width, height=height)


def _size_within(box: Box, world: Affine) -> tuple[float, float]:
    a, b, c, d = map(abs, world[:4])
    if abs(scale := a * d - b * c) < 0.02:
        # Near 45 degrees the box says nothing of the proportions.
        return box.width / (a + c), box.height / (b + d)
    return max(0, (box.width * d - box.height * c) / scale), max(0, (box.height * a - box.width * b) / scale)


def _with_outlines(node: Node) -> Node:
    def plain(outlines: tuple[Outline, ...]) -> tuple[Outline, ...]:
        return tuple(one.but(path=plain_path(one.path)) for one in outlines) if node.type in _WITH_GEOMETRY else ()

    fills = plain(node.fill_geometry)
    if node.type == "BOOLEAN_OPERATION" and not fills and node.children:
        shown = [one for one in node.children if one.visible]
        fills = transformed(combined(node.boolean_operation or "UNION", shown)[0], Affine())
    return node.but(
        fill_geometry=fills,
        stroke_geometry=plain(node.stroke_geometry) if node.type == "VECTOR" else (),
        layout_mode=node.layout_mode if node.type in FRAMES else "NONE",
        boolean_operation=node.boolean_operation or "UNION" if node.type == "BOOLEAN_OPERATION" else None,
    )


def _short(number: float) -> float:
    return round(number, 4) + 0.0


def as_rest(node: Node, outer: Affine) -> Json:
    written, world = node.model_dump(mode="json", by_alias=True, exclude_defaults=True), outer @ node.place
    written |= {"name": node.name, "fills": written.get("fills", [])}
    if node.type != "CANVAS":
        written["absoluteBoundingBox"] = dict(
            zip(Box._fields, map(_short, world.bounds(node.width, node.height)), strict=True)
        )
    if node.place[:4] != Affine()[:4] or world[:4] != Affine()[:4]:
        a, b, c, d, x, y = (round(one, 9) + 0.0 for one in node.place)
        written |= {"rotation": round(math.atan2(b, a), 9), "relativeTransform": [[a, c, _short(x)], [b, d, _short(y)]]}
        written["size"] = {"x": _short(node.width), "y": _short(node.height)}
    if node.has_layout or node.type == "TEXT":
        written |= {"layoutSizingHorizontal": node.sizing(0), "layoutSizingVertical": node.sizing(1)}
    if node.type == "TEXT":
        resize = "NONE" if node.sizing(1) != "HUG" else "WIDTH_AND_HEIGHT" if node.sizing(0) == "HUG" else "HEIGHT"
        basics = node.style.model_dump(by_alias=True, include={"font_family", "font_weight", "font_size"})
        written |= {
            "characters": node.characters,
            "style": basics | written.get("style", {}) | {"textAutoResize": resize},
        }
    if node.children or node.type in FRAMES or node.type == "CANVAS":
        written["children"] = [as_rest(child, world) for child in node.children]
    return written


def write_page(page: Node) -> bytes:
    return json.dumps({"document": as_rest(page, Affine())}, separators=(",", ":")).encode()
