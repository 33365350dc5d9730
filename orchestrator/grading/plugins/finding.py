"""Our own methods, and after them those of installed packages. A package is imported only when its method is named."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from orchestrator.errors import BadInput
from orchestrator.grading.method import Method, Methods
from orchestrator.grading.plugins import contract
from orchestrator.grading.plugins.method import Plugged

GROUP = "orchestrate.methods"
_Maker = Callable[[Path], Method[Any]]


class WithPlugins(Mapping[str, _Maker]):
    def __init__(self, own: Methods) -> None:
        self._own = own

    def __getitem__(self, name: str) -> _Maker:
        if name in self._own:
            return self._own[name]
        if not (points := list(entry_points(group=GROUP, name=name))):
            raise KeyError(name)
        return partial(_load, points)

    def __iter__(self) -> Iterator[str]:
        return iter([*self._own, *sorted(entry_points(group=GROUP).names - self._own.keys())])

    def __len__(self) -> int:
        return len(list(iter(self)))


def _load(points: list[EntryPoint], verifier: Path) -> Plugged:
    point, packages = points[0], [f"{one.dist.name} {one.dist.version}" for one in points if one.dist]
    where = f'{verifier}: method: "{point.name}" of {" and ".join(sorted(packages))}'
    if len(points) > 1:
        raise BadInput(f"{where} is registered twice. Uninstall one of them.")
    try:
        kind = point.load()
    except Exception as error:
        raise BadInput(f"{where} cannot be imported ({error!r}). Mend or reinstall the package.") from error
    if not (isinstance(kind, type) and issubclass(kind, contract.Method)) or kind.__abstractmethods__:
        raise BadInput(f"{where} is no method. Make {point.value} a subclass of orchestrator.api.Method, with decide.")
    return Plugged(kind, packages[0], verifier)
