"""The benchmarks, and the grading methods that come with them."""

from orchestrator.grading.judges.method import Judges
from orchestrator.grading.probes import Probes
from orchestrator.tracks.web.track import WebTrack
from orchestrator.trial.inputs import Catalogue

CATALOGUE = Catalogue(tracks={"me": WebTrack(), "re": WebTrack()}, methods={"probes": Probes, "judges": Judges})
