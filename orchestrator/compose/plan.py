"""From a Compose file to the services that it describes."""

import graphlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from orchestrator.compose.keys import check_keys
from orchestrator.compose.problems import Broken, Lacking
from orchestrator.compose.syntax import MAX_LISTED, Condition, Mount, Written
from orchestrator.compose.variables import Expander
from orchestrator.compose.workspace import Workspace
from orchestrator.errors import BadInput
from orchestrator.formats import explain, yaml_value

NAMES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
MAX_SERVICES = 12
# The engine takes them in the address of a request.
MAX_ARGUMENTS_LENGTH = 32 << 10
_HOST = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,62}")


@dataclass(frozen=True)
class Service:
    name: str
    where: str
    written: Written
    environment: Mapping[str, str]
    arguments: Mapping[str, str]
    """For its build."""
    published: Mapping[int, int]
    """From the port outside to its own."""
    ports: frozenset[int]
    needs: Mapping[str, Condition]
    mounts: tuple[Mount, ...]
    """The source of a bind is a path in the workspace's tree."""
    aliases: frozenset[str]


@dataclass(frozen=True)
class Plan:
    file: str
    services: Mapping[str, Service]
    """Each comes after those that it needs."""
    workspace: Workspace

    @property
    def published(self) -> dict[int, int]:
        return {outer: own for one in self.services.values() for outer, own in one.published.items()}

    def with_needs(self, names: list[str]) -> list[Service]:
        """All, if none is named."""
        wanted = {self.named(name).name for name in names or self.services}
        for service in reversed(list(self.services.values())):
            wanted |= service.needs.keys() if service.name in wanted else set()
        return [one for one in self.services.values() if one.name in wanted]

    def named(self, name: str) -> Service:
        if name not in self.services:
            raise Broken(f"{self.file} has no service {name}. It has: {', '.join(self.services)}")
        return self.services[name]


def read_plan(workspace: Workspace) -> Plan:
    file = next((name for name in NAMES if workspace.kind(name)), None)
    if not file or (text := workspace.text(workspace.inside(file, file))) is None:
        raise Broken(f"there is no docker-compose.yml in {workspace.workdir}")
    expander, env = Expander(), workspace.text(workspace.inside(".env", ".env")) or ""
    known = expander.read_env(env, {}, ".env") | {"PWD": workspace.workdir}
    try:
        document = _expanded(yaml_value(text, file), lambda value: expander.expand(value, known, file))
    except BadInput as error:
        raise Broken(str(error).rstrip(".")) from error
    document = document if isinstance(document, dict) else {}
    lacks: list[Lacking] = []
    services: dict[str, Service] = {}
    try:
        check_keys(document, file)
    except Lacking as lack:
        lacks.append(lack)
    listed = document["services"].items() if isinstance(document.get("services"), dict) else ()
    running = {name: given for name, given in listed if not (isinstance(given, dict) and given.get("profiles"))}
    if len(running) > MAX_SERVICES:
        raise Broken(f"{file}: it has more than {MAX_SERVICES} services, which is over the trial's limit")
    for name, given in running.items():
        reader = _Reader(workspace, expander, known, document, f"{file}: services.{name}")
        try:
            services[name] = reader.service(name, given)
        except Lacking as lack:
            lacks.append(lack)
    if override := next((one for name in NAMES if workspace.kind(one := name.replace(".y", ".override.y"))), None):
        lacks.append(Lacking(f"{override}: only one Compose file is read here. Merge it into {file}"))
    if lacks:
        raise lacks[0]
    if not services:
        raise Broken(f"{file}: services: there are none. Add one")
    services = _in_order(services)
    _check_ports(list(services.values()))
    return Plan(file, services, workspace)


def _expanded(value: Any, expand: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(inner, expand) for key, inner in value.items()}
    if isinstance(value, list):
        return [_expanded(inner, expand) for inner in value]
    return value and expand(value)


@dataclass(frozen=True)
class _Reader:
    workspace: Workspace
    expander: Expander
    known: Mapping[str, str]
    document: Mapping[str, Any]
    where: str

    def service(self, name: str, given: object) -> Service:
        try:
            written = Written.of(given)
        except ValidationError as error:
            raise Broken(explain(error, Written, self.where).rstrip(".")) from error
        mounts = tuple(map(self._mount, written.volumes))
        if not (written.image or written.build or (isinstance(given, dict) and "extends" in given)):
            raise Broken(f"{self.where}: it has neither image nor build. Add one")
        if not _HOST.fullmatch(name):
            raise Broken(f"{self.where}: a service's name has only letters, digits, dots, dashes and underscores")
        aliases = {name, written.hostname, written.container_name}
        aliases |= {alias for network in written.networks.values() if network for alias in network.aliases}
        aliases |= {link.rpartition(":")[2] for link in written.links}
        if len(aliases) > MAX_LISTED:
            raise Broken(f"{self.where}: it has more than {MAX_LISTED} names")
        arguments = self._filled(written.build.args) if written.build else {}
        if sum(len(name) + len(value) for name, value in arguments.items()) > MAX_ARGUMENTS_LENGTH:
            raise Broken(f"{self.where}.build.args: they are longer than {MAX_ARGUMENTS_LENGTH >> 10} KB")
        ports = [one for one in written.ports if one.protocol == "tcp"]
        return Service(
            name=name,
            where=self.where,
            written=written,
            environment=self._from_files(written) | self._filled(written.environment),
            arguments=arguments,
            published={self._port(one.published): self._port(one.target) for one in ports if one.published},
            ports=frozenset(self._port(one.partition("/")[0]) for one in (*written.expose, *(p.target for p in ports))),
            needs={
                other: need.condition
                for other, need in written.depends_on.items()
                if need.required or self._runs(other)
            },
            mounts=mounts,
            aliases=frozenset(one for one in aliases if one and _HOST.fullmatch(one)),
        )

    def _runs(self, name: str) -> bool:
        return isinstance(other := self.document["services"].get(name), dict) and not other.get("profiles")

    def _filled(self, pairs: Mapping[str, str | None]) -> dict[str, str]:
        filled = {name: self.known.get(name) if value is None else value for name, value in pairs.items()}
        return {name: value for name, value in filled.items() if value is not None}

    def _from_files(self, written: Written) -> dict[str, str]:
        values: dict[str, str] = {}
        for one in written.env_file:
            text = self.workspace.text(self.workspace.inside(one.path, f"{self.where}.env_file"))
            if text is None and one.required:
                raise Broken(f"{self.where}.env_file: there is no {one.path}. Add it")
            values |= self.expander.read_env(text or "", {**self.known, **values}, one.path)
        return values

    def _port(self, text: str) -> int:
        if re.fullmatch(r"[0-9]{1,5}-[0-9]{1,5}", text):
            raise Lacking(f"{self.where}.ports: ranges are not supported here. List each port of {text}")
        if not (re.fullmatch(r"[0-9]{1,5}", text) and 0 < int(text) < 65536):
            raise Broken(f'{self.where}.ports: "{text[:40]}" is not a port. Write them like "8080:80"')
        return int(text)

    def _mount(self, mount: Mount) -> Mount:
        where = f"{self.where}.volumes"
        if mount.type == "bind":
            return mount.model_copy(update={"source": self.workspace.inside(mount.source, where)})
        if mount.type not in ("volume", "tmpfs"):
            raise Lacking(f"{where}: the type {mount.type} is not supported here. Use a volume")
        declared = self.document.get("volumes")
        if mount.source and not (isinstance(declared, dict) and mount.source in declared):
            raise Broken(f"{where}: the volume {mount.source} is not declared. Add it under the top-level volumes")
        return mount


def _check_ports(services: list[Service]) -> None:
    pairs = [(one, other) for index, one in enumerate(services) for other in services[:index]]
    for one, other in pairs:
        if both := one.published.keys() & other.published.keys():
            raise Broken(f"{one.where}.ports: {other.name} publishes {min(both)} too. Change one")
    for one, other in pairs:
        if both_own := one.ports & other.ports:
            raise clash(one, other, min(both_own))


def clash(one: Service, other: Service, port: int) -> Lacking:
    why = "Services share one address here, so give each its own port"
    return Lacking(f"{one.where}.ports: {other.name} listens on {port} too. {why}")


def _in_order(services: Mapping[str, Service]) -> dict[str, Service]:
    for service in services.values():
        if unknown := service.needs.keys() - services.keys():
            raise Broken(f"{service.where}.depends_on: there is no service {min(unknown)}")
    try:
        order = graphlib.TopologicalSorter({name: one.needs for name, one in services.items()}).static_order()
        return {name: services[name] for name in order}
    except graphlib.CycleError as error:
        raise Broken(f"these services depend on each other: {', '.join(error.args[1][1:])}") from error
