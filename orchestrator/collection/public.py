"""The public copy of a bundle: its scores and the agent's side, with nothing that tells what the criteria are."""

import re
import statistics
from collections.abc import Mapping
from typing import Self

from pydantic import Field, model_validator

from orchestrator.bundle.manifest import Manifest
from orchestrator.bundle.records import CriterionResult, Result
from orchestrator.formats import Format, Model
from orchestrator.pattern.replies import grades_replies
from orchestrator.tree.entries import Sha256

_ALLOWED = re.compile(
    r"task/(task\.yaml|history\.jsonl|attachments/.+)|handout/.+"
    r"|agent/(prompt\.md|trajectory\.json)|submission/diff\.patch",
    re.DOTALL,
)
# Signatures cover what these give, so adding to them takes a new format.
_OF_A_RESULT = """format trial run task track changes status cause stopped rehearsal judge adversary regrades batch
verifier score solved progress flags system delivered submission actions limits cost created tries seconds peak_mb
conditions digests images versions"""
_OF_A_CRITERION = "verdict value keeps axis kind probe evaluator control marks"


class Public(Model):
    """public.json."""

    format: Format
    sealed: Sha256
    """The digest in the whole bundle's manifest."""
    result: Result
    files: Mapping[str, str]
    withheld: int = Field(ge=1)

    @model_validator(mode="after")
    def _score_follows(self) -> Self:
        result, criteria = self.result, self.result.criteria
        values = [one.value for one in criteria if one.value is not None]
        if not (
            all((one.value == 1) == (one.verdict == "pass") for one in criteria if one.verdict)
            and result.solved in (None, all(one.verdict == "pass" for one in criteria))
            and len(values) == len(criteria) * (result.status == "scored")
            and result.score == (statistics.fmean(values) if values else None)
        ):
            raise ValueError("its score does not follow from its verdicts")
        return self


def opaque_id(position: int) -> str:
    return f"c{position + 1}"


def public_of(result: Result, manifest: Manifest) -> Public:
    criteria = tuple(
        CriterionResult(id=opaque_id(position), **{name: getattr(one, name) for name in _OF_A_CRITERION.split()})
        for position, one in enumerate(result.criteria)
    )
    kept = {name: getattr(result, name) for name in _OF_A_RESULT.split()}
    told = Result(**kept, criteria=criteria, message=None, stopped_detail=None, metrics={})
    files = {name: digest for name, digest in manifest.files.items() if _ALLOWED.fullmatch(name)}
    if grades_replies(result):
        # Its replies come in the order of the verdicts, and the two together are the answers.
        files.pop("agent/trajectory.json", None)
    return Public(format=1, sealed=manifest.digest, result=told, files=files, withheld=len(manifest.files) - len(files))


def as_bytes(public: Public) -> bytes:
    """Without defaults, so that a field that a later release adds changes no signed byte."""
    return public.model_dump_json(indent=2, exclude_defaults=True).encode() + b"\n"
