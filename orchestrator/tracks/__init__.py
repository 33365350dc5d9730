"""The benchmarks, and the grading methods that come with them."""

from orchestrator.grading.canvas.method import Likeness
from orchestrator.grading.command.method import Command
from orchestrator.grading.judges.method import Judges
from orchestrator.grading.pattern.method import Marker
from orchestrator.grading.plugins.finding import WithPlugins
from orchestrator.grading.probes import Probes
from orchestrator.grading.vista.published.rules import vista_published
from orchestrator.grading.vista.strict.rules import vista_strict
from orchestrator.tracks.canvas.track import CanvasTrack
from orchestrator.tracks.command.track import CommandTrack
from orchestrator.tracks.pattern.track import PatternTrack
from orchestrator.tracks.vista.track import TRACK
from orchestrator.tracks.web.track import WebTrack
from orchestrator.trial.inputs import Catalogue

CATALOGUE = Catalogue(
    tracks={
        "me": WebTrack(),
        "re": WebTrack(),
        "vista": TRACK,
        "command": CommandTrack(),
        "canvas": CanvasTrack(),
        "pattern": PatternTrack(),
    },
    methods=WithPlugins(
        {
            "probes": Probes,
            "judges": Judges,
            "command": Command,
            "vista": vista_strict,
            "vista-published": vista_published,
            "canvas": Likeness,
            "pattern": Marker,
        }
    ),
)
