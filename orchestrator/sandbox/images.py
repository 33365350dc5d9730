"""Images, built on demand and cached by what went into them."""

import asyncio
import contextlib
import fcntl
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from docker.types import Mount

from orchestrator import locations
from orchestrator.errors import Cause, Fault
from orchestrator.formats import digest
from orchestrator.progress import Progress
from orchestrator.sandbox import builder, cache, labels
from orchestrator.sandbox.debian import debian_image
from orchestrator.sandbox.dockerfile import Dockerfile, qualified
from orchestrator.sandbox.engine import Engine, Missing
from orchestrator.settings import EngineSettings
from orchestrator.tree.entries import Blobs, Entry
from orchestrator.tree.folders import Files, under

RELAY = "/orchestrate/bin/relay"
HARNESS = "/orchestrate/harness"
_NO_PROGRAM = "/orchestrate/nothing"
_OURS = "orchestrate/"
_BUNDLED = ("debian", "base", "web", "postgres", "browser", "relay", "installer")

# One commit, so that an agent can use `git diff` and can learn nothing from `git log`.
_NEW_REPOSITORY = """command -v git >/dev/null || exit 0
cd "$1" && shift && git init -q . && mkdir -p .git/info && printf '%s\\n' "$@" >.git/info/exclude &&
git config user.name agent && git config user.email agent@localhost &&
git add -A && git commit -q --no-verify --allow-empty -m 'The app before the edit' || rm -rf .git"""


@dataclass(frozen=True)
class Image:
    id: str
    name: str
    user: str
    volumes: tuple[str, ...]

    @staticmethod
    def of(name: str, details: Mapping[str, Any]) -> "Image":
        config = details.get("Config") or {}
        return Image(details["Id"], name, config.get("User") or "", tuple(config.get("Volumes") or ()))


@contextlib.asynccontextmanager
async def _only_builder(name: str) -> AsyncIterator[None]:
    """Trials and processes that need the same thing at the same time make it once."""
    with (locations.cache() / f"{digest(name)[:16]}.lock").open("w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.1)
        yield


class Images:
    def __init__(self, engine: Engine, settings: EngineSettings, blobs: Blobs, progress: Progress) -> None:
        engine.require_limits()
        self._engine, self._settings, self._blobs, self._progress = engine, settings, blobs, progress
        self._ours: dict[str, Image] = {}
        self._filled: set[str] = set()
        self._has_grown = False

    async def trim(self, needed_since: float) -> None:
        """Holds the cache to its cap. The caller has no more need of what it used before that time."""
        for image in self._ours.values():
            cache.mark_used(image.id)
        cache.lease(self._engine, needed_since)
        if self._has_grown:
            self._has_grown = False
            if gone := await cache.trim(self._engine, self._settings.cache_gb):
                self._progress.say(f"Removed {len(gone)} images to keep the cache within engine.cache_gb.")

    async def in_sandbox_form(self, name: str, workdir: str) -> Image:
        """One of ours, ready to run."""
        if (key := f"{name} in {workdir}") not in self._ours:
            self._ours[key] = await self.for_sandbox(await self.ours(name), workdir)
        return self._ours[key]

    async def ours(self, name: str) -> Image:
        """One of the images under images/, or the Debian that they start from."""
        if name not in self._ours:
            self._ours[name] = await (self._debian() if name == "debian" else self._build_ours(name))
        return self._ours[name]

    async def _debian(self) -> Image:
        async with _only_builder("debian"):
            name = await debian_image(self._engine, self._settings, self._progress)
        return await self._usable(name, "engine")

    async def _build_ours(self, name: str) -> Image:
        files = Files.of(locations.DATA / "images" / name, self._blobs)
        if name == "base":
            found = self._settings.certificate_files()
            trusted = {f"{index}.crt": self._blobs.add(path.read_bytes()) for index, path in enumerate(found)}
            files = Files({**files.tree, **under("certificates", trusted)}, self._blobs)
        arguments = {"PLAYWRIGHT": version("playwright")} if name == "browser" else {}
        return await self.build(name, files, "engine", arguments)

    async def build(self, name: str, context: Files, blame: Cause, arguments: Mapping[str, str] = {}) -> Image:
        """Builds a context that the user chose. It may use the host's network, so never pass one from an agent."""
        dockerfile = Dockerfile(context.blobs.read(context.tree["Dockerfile"]))
        bases = {base: await self.base(base, blame) for base in dockerfile.bases if "$" not in base}
        key = digest([context.digest, [base.id for base in bases.values()], dict(arguments)])
        tag = f"{_OURS}{name}:{key[:20]}"
        async with _only_builder(tag):
            if not await self._engine.image(tag):
                self._progress.say(f"Building {_OURS}{name}. This happens once.")
                self._has_grown = True
                text = dockerfile.rewritten({base: image.name for base, image in bases.items()})
                context = context.plus("Dockerfile", text.encode())
                try:
                    await builder.build(self._engine, context, tag, await self._network(), arguments, self._progress)
                except builder.BuildFailed as error:
                    raise Fault(blame, f"The image {_OURS}{name} does not build:\n{error}") from error
        return await self._usable(tag, blame)

    async def _network(self) -> str | None:
        choice = self._settings.build_network
        if choice == "auto":
            networks = await self._engine.call(self._engine.api.networks)
            choice = "default" if any(one["Name"] in ("bridge", "podman") for one in networks) else "host"
        return "host" if choice == "host" else None

    async def base(self, name: str, blame: Cause) -> Image:
        """One of ours, one that the engine has, or one from its registry."""
        short = name.removeprefix(_OURS).removesuffix(":latest")
        if name.startswith(_OURS) and short in _BUNDLED:
            return await self.ours(short)
        if not await self._engine.image(name):
            if name.startswith(_OURS):
                raise Fault(blame, f"The Dockerfile starts from {name}, which is not ours. Use orchestrate/web.")
            self._progress.say(f"Pulling {name}")
            try:
                await builder.pull(self._engine, qualified(name), self._progress)
            except Missing as error:
                raise Fault(blame, f"The base image {name} does not exist. Fix the FROM line. ({error})") from error
            except (Fault, builder.BuildFailed) as error:
                raise Fault("engine", f"Could not pull the base image {name}: {error}", temporary=True) from error
        return await self._usable(name, blame)

    async def _usable(self, name: str, blame: Cause) -> Image:
        details = await self._engine.call(self._engine.api.inspect_image, name)
        if details["Architecture"] != self._engine.architecture:
            raise Fault(
                blame,
                f"The image {name} is for {details['Architecture']}, and the engine runs {self._engine.architecture}. "
                "Use a base image for this processor, or an engine on that one.",
            )
        cache.mark_used(details["Id"])
        return Image.of(name, details)

    async def for_sandbox(
        self,
        image: Image,
        workdir: str,
        ignore: tuple[str, ...] | None = None,
        also: tuple[str, ...] = (),
        commands: tuple[str, ...] = (),
    ) -> Image:
        """The image plus the relay and a user who owns `workdir` and `also`.

        With `ignore`, the work folder is a repository. `commands` are further names for the relay.
        """
        user = "1000" if image.user.partition(":")[0] in ("", "0", "root") else image.user
        lines = [
            "FROM orchestrate/relay AS relay",
            f"FROM {image.name}",
            "USER 0",
            "COPY --from=relay /orchestrate /orchestrate",
            'ENV PATH="/orchestrate/bin:$PATH"',
            f"RUN {json.dumps([RELAY, 'adopt', user, workdir, *also])}",
            *([f"RUN {json.dumps([RELAY, 'link', *commands])}"] if commands else []),
            f"USER {user}",
        ]
        if ignore is not None:
            lines.append(f"RUN {json.dumps(['sh', '-c', _NEW_REPOSITORY, 'sh', workdir, *ignore])}")
        tree: dict[str, Entry] = {"Dockerfile": self._blobs.add("\n".join(lines).encode())}
        return await self.build("sandbox", Files(tree, self._blobs), "task" if ignore is not None or also else "engine")

    async def volume(self, image: Image) -> str:
        """A volume that holds the image's harness folder. The engine fills it when it is first mounted."""
        engine, api = self._engine, self._engine.api
        name = cache.harness_volume(image.id)
        async with _only_builder(name):
            with contextlib.suppress(Missing):
                await engine.call(api.inspect_volume, name)
                # Podman fills it in a second step, before which a run may have been killed.
                if name in self._filled or not engine.is_podman:
                    return name
            mount = Mount(HARNESS, name, labels={labels.KIND: "cache"})
            config = api.create_host_config(mounts=[mount], network_mode="none")
            filler = await engine.call(
                api.create_container, image.id, [_NO_PROGRAM], labels=engine.labels("filler"), host_config=config
            )
            try:
                if engine.is_podman:
                    await self._mount(filler["Id"])
            finally:
                await engine.call(api.remove_container, filler["Id"], force=True)
            self._filled.add(name)
        return name

    async def _mount(self, filler: str) -> None:
        """A start mounts the volumes, and then fails for want of a program."""
        try:
            await self._engine.call(self._engine.api.start, filler)
        except Fault as fault:
            if _NO_PROGRAM not in str(fault):
                raise
