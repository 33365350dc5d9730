"""How a web task goes through the five stages."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from orchestrator.bundle.records import Facts, Submission
from orchestrator.compose.host import Host
from orchestrator.errors import BadInput
from orchestrator.grading.app import App
from orchestrator.grading.probes import Probes
from orchestrator.grading.rounds import RoundSettings
from orchestrator.handout.keeping import Made
from orchestrator.harness.spec import HarnessSpec
from orchestrator.locations import find
from orchestrator.task.folder import Task
from orchestrator.tracks.sandboxed.preparing import check_dockerfile, prepare
from orchestrator.tracks.sandboxed.setup import SandboxSetup
from orchestrator.tracks.web.camera import Camera, LogIn
from orchestrator.tracks.web.composed import ComposedApp
from orchestrator.tracks.web.handing import photograph
from orchestrator.tracks.web.prompt import WritePrompt, write_prompt
from orchestrator.tracks.web.site import Site, WebApp
from orchestrator.tracks.web.workplace import WebWorkplace
from orchestrator.trial.track import Trial


@dataclass(frozen=True)
class WebSetup(SandboxSetup):
    place: Site
    host: Host | None
    track: "WebTrack"

    @property
    def site(self) -> Site:
        return self.place

    @property
    def camera(self) -> Camera:
        settings = getattr(self.trial.inputs.method, "settings", None)
        if not isinstance(settings, RoundSettings):
            settings = Probes(find("verifier", "probes") / "verifier.yaml").settings
        return Camera(self.trial.worker, self.trial.inputs.task.spec.viewport, settings.browser)

    async def selected(self) -> Made | None:
        task = self.trial.inputs.task
        selection = task.spec.selection
        return await photograph(task, selection, self.subject(Submission()), self.camera) if selection else None

    @contextlib.asynccontextmanager
    async def workplace(self) -> AsyncIterator[WebWorkplace]:
        async with self.site.sandbox("agent", self.harness_volume) as sandbox:
            original = await self.original(sandbox)
            yield WebWorkplace(
                self.trial,
                self.site,
                sandbox,
                original,
                self.camera,
                self.host,
                self.track.write_prompt,
                self.track.log_in(self.trial.inputs.task),
            )

    def subject(self, submission: Submission) -> App:
        bundle = self.trial.bundle
        # A replay only reads its bundle.
        fetches = None if bundle.manifest.exists() else bundle.build_fetches
        return self.app(WebApp(self.site, submission.changes, bundle.blobs, self.trial.worker.blobs, fetches))

    def app(self, folder: WebApp) -> App:
        return ComposedApp(folder, self.host) if self.host else folder


@dataclass(frozen=True)
class WebTrack:
    verifier: str = "probes"
    write_prompt: WritePrompt = write_prompt
    offers = "app"

    def log_in(self, task: Task) -> LogIn | None:
        """For the agent's screenshots."""
        return None

    def given(self) -> dict[str, str]:
        """Folders of the image, outside the app, that the prompt refers to."""
        return {}

    def check(self, task: Task) -> None:
        if task.spec.app is None:
            raise BadInput(f'{task.folder / "task.yaml"}: the key "app" is missing. Add it, with start and port.')
        if task.spec.work:
            raise BadInput(f"{task.folder / 'task.yaml'}: work: a web task has these keys under app. Move them there.")
        if task.spec.app.is_composed and (task.spec.app.install or task.spec.app.build):
            fix = "Remove install and build, and do that work in its Dockerfiles."
            raise BadInput(f"{task.folder / 'task.yaml'}: app: Compose builds this app. {fix}")
        check_dockerfile(task, "orchestrate/web")

    def check_harness(self, task: Task, harness: HarnessSpec) -> None:
        """Any can work in a folder."""

    async def prepare(self, trial: Trial) -> WebSetup:
        app = trial.inputs.task.spec.app
        assert app
        place, volume, facts = await prepare(trial, history=True)
        site, host = Site(place.engine, place.image, app, place.limits, place.packages), None
        if app.is_composed:
            images, settings = (await trial.worker.containers()).images, trial.worker.settings.engine
            host = Host(place.engine, images, settings, place.limits, place.packages)
            await host.prepare()
            facts |= Facts(conditions={f"image {pattern}": own for pattern, own in settings.images.items()})
        return WebSetup(trial, site, volume, facts, host, self)
