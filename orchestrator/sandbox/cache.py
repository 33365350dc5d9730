"""Holds the cached images to a size. The least lately used go first, and none that a live run may need."""

import contextlib
import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from orchestrator import locations
from orchestrator.errors import Fault
from orchestrator.sandbox import labels
from orchestrator.sandbox.engine import Engine


def harness_volume(image: str) -> str:
    return f"orchestrate-harness-{image[-20:]}"


def _marker(folder: str, name: str) -> Path:
    return locations.cache() / folder / name.removeprefix("sha256:")


def _stamp(path: Path, when: float) -> None:
    with contextlib.suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        path.touch()
        os.utime(path, (when, when))


def mark_used(image: str, when: float | None = None) -> None:
    _stamp(_marker("used", image), when or time.time())


def lease(engine: Engine, since: float) -> None:
    """Until its process ends or says otherwise, no image that was used after that time is removed."""
    _stamp(_marker("leases", engine.owner), since)


def release(engine: Engine) -> None:
    """Those of killed runs go too."""
    _marker("leases", engine.owner).unlink(missing_ok=True)
    _prune_leases()


def _prune_leases() -> list[float]:
    """Returns the times of those that still hold."""
    times = []
    for path in (locations.cache() / "leases").glob("*"):
        with contextlib.suppress(FileNotFoundError):
            if labels.is_abandoned(path.name, since := path.stat().st_mtime):
                path.unlink()
            else:
                times.append(since)
    return times


@dataclass(frozen=True)
class Layer:
    id: str
    parent: str
    size: int
    """Its own, with that of any volume made from it."""
    used: float
    names: tuple[str, ...] = ()
    is_ours: bool = True


def surplus(layers: Sequence[Layer], cap: float, needed_since: float) -> list[Layer]:
    """The images to remove, in order. One goes only after all that are built on it."""
    by_id, children = {layer.id: layer for layer in layers}, Counter(layer.parent for layer in layers)
    size, going = sum(layer.size for layer in layers if layer.is_ours), []

    def may_go(layer: Layer) -> bool:
        return layer.is_ours and not children[layer.id] and layer.used < needed_since

    free = list(filter(may_go, layers))
    while size > cap and free:
        free.remove(oldest := min(free, key=lambda layer: layer.used))
        going.append(oldest)
        layer: Layer | None = oldest
        # The engine also removes each nameless parent that nothing else is built on.
        while layer:
            size -= layer.size
            children[layer.parent] -= 1
            layer = by_id.get(layer.parent)
            if layer and (layer.names or children[layer.id]):
                free += [layer] * may_go(layer)
                break
    return going


async def _layers(engine: Engine) -> list[Layer]:
    images = await engine.call(engine.api.images, all=True)
    volumes = {one["Name"] for one in (await engine.call(engine.api.volumes))["Volumes"] or ()}
    sizes, layers = {one["Id"]: one["Size"] for one in images}, []
    for one in images:
        marks, marker = one.get("Labels") or {}, _marker("used", one["Id"])
        names = tuple(tag for tag in one["RepoTags"] or () if tag != "<none>:<none>")
        size = one["Size"] - sizes.get(one["ParentId"], 0) + one["Size"] * (harness_volume(one["Id"]) in volumes)
        is_cache = labels.KIND in marks and not marks.get(labels.OWNER)
        is_ours = is_cache and all("orchestrate" in name for name in names)
        used = marker.stat().st_mtime if marker.exists() else one["Created"] + 1
        layers.append(Layer(one["Id"], one["ParentId"], size, used, names, is_ours))
    return layers


async def trim(engine: Engine, cap_gb: float) -> list[Layer]:
    """Returns those that went. Another process may be using or removing the same things."""
    removed = []
    with contextlib.suppress(Fault):
        for layer in surplus(await _layers(engine), cap_gb * 1e9, min([time.time(), *_prune_leases()])):
            with contextlib.suppress(Fault):
                await engine.call(engine.api.remove_volume, harness_volume(layer.id))
            with contextlib.suppress(Fault):
                for name in layer.names or (layer.id,):
                    await engine.call(engine.api.remove_image, name)
                _marker("used", layer.id).unlink(missing_ok=True)
                removed.append(layer)
    return removed
