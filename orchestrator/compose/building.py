"""Builds an agent's Dockerfiles. Their steps join a loopback on which there is only the package proxy."""

import asyncio
import contextlib
import posixpath
import uuid
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from orchestrator.compose.host import Host
from orchestrator.compose.plan import Plan, Service
from orchestrator.compose.problems import Broken, Lacking, refusal_in
from orchestrator.compose.recipe import read_recipe
from orchestrator.compose.workspace import Workspace
from orchestrator.errors import Fault
from orchestrator.packages import access
from orchestrator.packages.authority import root_certificate
from orchestrator.packages.proxy import Proxy
from orchestrator.sandbox import builder
from orchestrator.sandbox.container import Sandbox
from orchestrator.tree.dockerignore import docker_ignores
from orchestrator.tree.entries import parents, unspell
from orchestrator.tree.folders import Files

Show = Callable[[str], None]

_DOCKERFILE, _CERTIFICATE = ".orchestrate.Dockerfile", ".orchestrate.pem"
MAX_IGNORE_LINES = 1000
_CPU_PERIOD = 100_000
_PROXIES = ("http_proxy", "https_proxy", "no_proxy")


@dataclass
class Builder:
    host: Host
    holder: Sandbox
    proxy: Proxy | None
    environment: dict[str, str]
    project: str
    _tags: dict[str, str] = field(default_factory=dict)

    @staticmethod
    @contextlib.asynccontextmanager
    async def open(host: Host, log: Path | None) -> AsyncIterator["Builder"]:
        """The images last until this ends."""
        project, proxy, environment = uuid.uuid4().hex[:12], None, {}
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(host.clear, project)
            holder = await stack.enter_async_context(host.holder())
            if host.packages:
                proxy = await stack.enter_async_context(host.packages.proxy(log))
                environment = access.environment(await stack.enter_async_context(holder.listen(proxy)))
            yield Builder(host, holder, proxy, environment, project)

    async def images(self, plan: Plan, services: Iterable[Service], show: Show) -> dict[str, str]:
        """The id of each one's image."""
        building = asyncio.create_task(self._images(plan, services, show))
        watching = asyncio.create_task(self.host.until_over_disk(self.holder, self.project))
        try:
            await asyncio.wait([building, watching], return_when=asyncio.FIRST_COMPLETED)
            if watching.done():
                watching.result()
                raise Broken(f"the build writes more than {self.host.limits.disk} MB")
            return building.result()
        finally:
            building.cancel()
            watching.cancel()
            await asyncio.gather(building, watching, return_exceptions=True)

    async def _images(self, plan: Plan, services: Iterable[Service], show: Show) -> dict[str, str]:
        found, left = {}, self.host.limits.build_seconds
        for service in sorted(services, key=lambda one: not one.written.build):
            name = service.written.image or ""
            if service.written.build:
                context = await self._context(plan.workspace, service)
                began = asyncio.get_running_loop().time()
                found[service.name] = await self._build(service, context, left, show)
                left -= asyncio.get_running_loop().time() - began
            elif maker := next((one for one in found if plan.services[one].written.image == name), None):
                found[service.name] = found[maker]
            else:
                found[service.name] = (await self.host.image(name, f"{service.where}.image")).id
        return found

    async def _context(self, workspace: Workspace, service: Service) -> Files:
        build, where, engine = service.written.build, f"{service.where}.build", self.host.engine
        assert build
        if "://" in build.context or build.context.startswith("git@"):
            raise Broken(f"{where}: a context at an address is refused. Use a folder")
        folder = workspace.inside(build.context, where)
        file = workspace.inside(posixpath.join(build.context, build.dockerfile), where)
        if (text := workspace.text(file)) is None:
            raise Broken(f"{where}: there is no {file}")
        recipe, ids = read_recipe(text, service.arguments, file, build.target), {}
        for name in recipe.images:
            ids[name] = (await self.host.image(name, file)).id
            if ((await engine.image(ids[name]) or {}).get("Config") or {}).get("OnBuild"):
                raise Lacking(f"{file}: {name} has ONBUILD instructions, which are not supported here. Use another")
        marks = " ".join(f'{key}="{value}"' for key, value in self.host.labels(self.project).items())
        opening = [f"LABEL {marks}"]
        if self.proxy:
            # A base's own ENV would win over a build argument. The proxy's variables need no declaring.
            values = " ".join(
                f"{key}={value}" for key, value in self.environment.items() if key.lower() not in _PROXIES
            )
            opening += [f"COPY {_CERTIFICATE} {access.CERTIFICATE}", f"ENV {values}"]
        kept = await asyncio.to_thread(_without_ignored, workspace, folder)
        return kept.plus(_CERTIFICATE, root_certificate()).plus(_DOCKERFILE, recipe.rendered(ids, opening).encode())

    async def _build(self, service: Service, context: Files, seconds: float, show: Show) -> str:
        limits, engine = self.host.limits, self.host.engine
        tag = self._tags.setdefault(service.name, f"orchestrate/compose:{self.project}-{len(self._tags)}")
        quota = int(min(limits.cpus, engine.info["NCPU"]) * _CPU_PERIOD)

        async def build() -> None:
            await builder.run_build(
                engine,
                context,
                show,
                {"memory": limits.memory << 20, "memswap": limits.memory << 20}
                | {"cpuperiod": _CPU_PERIOD, "cpuquota": quota},
                tag=tag,
                dockerfile=_DOCKERFILE,
                network_mode=f"container:{self.holder.name}",
                buildargs={**service.arguments, **{k: v for k, v in self.environment.items() if k.lower() in _PROXIES}},
                use_config_proxy=False,
            )

        show(f"Building {service.name}\n")
        try:
            async with asyncio.timeout(seconds):
                await access.despite_outages(self.proxy, build, builder.BuildFailed)
        except TimeoutError:
            if self.proxy:
                await self.proxy.had_trouble()
            raise Broken(f"the build takes longer than {limits.build_seconds:g} s") from None
        except builder.BuildFailed as error:
            if not await self.holder.usage():
                await self.holder.cause_of_death()
            raise Broken(f"the image of {service.name} fails: {str(error).splitlines()[-1]}") from error
        except Fault as fault:
            if refusal := refusal_in(fault):
                raise Broken(f"the Dockerfile of {service.name} is wrong: {refusal}") from fault
            raise
        return str((await engine.call(engine.api.inspect_image, tag))["Id"])


def _without_ignored(workspace: Workspace, folder: str) -> Files:
    patterns = workspace.text(file := posixpath.join(folder, ".dockerignore")) or ""
    if len(patterns.splitlines()) > MAX_IGNORE_LINES:
        raise Broken(f"{file} has more than {MAX_IGNORE_LINES:,} lines")
    context, ignores = workspace.folder(folder), docker_ignores(patterns)
    kept = {path for path, entry in context.tree.items() if not ignores(unspell(path), entry.kind == "folder")}
    kept |= {parent for path in kept for parent in parents(path)}
    return Files({path: context.tree[path] for path in kept - {".dockerignore"}}, context.blobs)
