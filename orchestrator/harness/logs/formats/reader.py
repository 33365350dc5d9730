"""What every format's reader is."""

from abc import ABC, abstractmethod
from typing import ClassVar

from orchestrator.gateway.fields import Json
from orchestrator.harness.logs.transcript import Transcript


class Reader(ABC):
    format: ClassVar[str]
    kind_key: ClassVar[str] = "type"
    silent: ClassVar[tuple[str, ...]] = ()
    """How the kinds of event begin that add nothing to a transcript."""

    def __init__(self, log: Transcript) -> None:
        self.log = log
        self._unnamed = 0

    @staticmethod
    @abstractmethod
    def recognises(event: Json) -> bool:
        """Whether this event shows the log to be of this format."""

    @abstractmethod
    def take(self, kind: str, event: Json) -> None:
        """Passes an event that it does not know to `skip`."""

    def skip(self, kind: str) -> None:
        if not kind.startswith(self.silent):
            self.log.trouble.note_unknown(kind)

    def id_in(self, holder: Json, key: str) -> str:
        """Calls that lack an id are still different calls."""
        if isinstance(found := holder.get(key), str | int) and found != "":
            return str(found)
        self._unnamed += 1
        return f"unnamed-{self._unnamed}"
