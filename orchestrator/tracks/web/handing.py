"""The selected region, photographed on the unedited app, for a web task's handout."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from orchestrator.errors import Fault
from orchestrator.grading.app import App
from orchestrator.handout.keeping import Kept, Made
from orchestrator.handout.records import SELECTION, Item, Piece
from orchestrator.task.folder import Task
from orchestrator.task.spec import Selection
from orchestrator.task.steps import Step
from orchestrator.tracks.web.camera import Camera

_MARK, _MARK_WIDTH = "#ff00a8", 3


async def photograph(task: Task, selection: Selection, original: App, camera: Camera) -> Made:
    browser = await (await camera.worker.browser()).image()
    given = (selection, camera.viewport, camera.conditions)
    kept = Kept(original.identity, browser.id, *(one.model_dump(mode="json") for one in given))
    if made := kept.get():
        return made
    async with original.built() as app, app.fresh() as running:
        shot = await camera.shoot(running.ports, Step(goto=selection.page), selection.region)
    where = f"{task.folder / 'task.yaml'}: selection"
    if shot.png is None:
        raise Fault("task", f"{where}.page: {selection.page} does not open: {shot.remarks[0]}", temporary=True)
    if selection.region and not shot.selected:
        raise Fault(
            "task",
            f"{where}.region: nothing on the page {selection.page} is at {selection.region}. "
            "Give a CSS selector of something that is shown there, or [x, y, width, height].",
        )
    caption = "a screenshot, on which we drew a pink frame around it" if shot.selected else "a screenshot of that page"
    pieces = [Piece(path=f"{SELECTION}/screenshot.png", media_type="image/png", caption=caption)]
    contents = [_marked(shot.png, shot.selected.boxes if shot.selected else ())]
    if shot.selected:
        pieces.append(Piece(path=f"{SELECTION}/markup.html", media_type="text/html", caption="its markup as rendered"))
        contents.append(shot.selected.markup.encode())
    item = Item(name=SELECTION, kind="selection", derived=tuple(pieces))
    return kept.put((item, {piece.path: content for piece, content in zip(pieces, contents, strict=True)}))


def _marked(png: bytes, boxes: Sequence[tuple[float, float, float, float]]) -> bytes:
    """The frame lies outside the region where there is room, so that it hides none of it."""
    image, file = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    for left, top, right, bottom in boxes:
        gap = _MARK_WIDTH + 1
        frame = max(0, left - gap), max(0, top - gap), min(image.width, right + gap), min(image.height, bottom + gap)
        if frame[0] + 1 < frame[2] and frame[1] + 1 < frame[3]:
            ImageDraw.Draw(image).rectangle((*frame[:2], frame[2] - 1, frame[3] - 1), None, _MARK, _MARK_WIDTH)
    image.save(file, "PNG")
    return file.getvalue()
