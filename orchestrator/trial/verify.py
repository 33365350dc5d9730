"""Checks a bundle offline: its hashes, then its audit and its score, worked out again.

What one release sealed must verify in every later one. So wording is not compared, and nor is a field, limit or flag
that the bundle's own release did not have.
"""

import math
from typing import Any

from pydantic import BaseModel

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import check_manifest
from orchestrator.bundle.records import Result
from orchestrator.errors import BadInput
from orchestrator.formats import read_yaml
from orchestrator.grading.method import Methods, load_verifier
from orchestrator.task.criteria import Criteria
from orchestrator.trial import copies
from orchestrator.trial.outcome import assemble, audit
from orchestrator.trial.plan import TrialPlan

# Every release has written these, so a result without one that is due has been edited. Add nothing to either.
_FIRST_FIELDS = """batch axis kind reason probe evaluator control marks labels requests input_tokens cached_tokens
output_tokens reasoning_tokens unmetered usd known_usd"""
_FIRST_FLAGS = "undeclared-model effort-not-sent no-reply blocked-request undeclared-judge some-criteria review"
# Sums of dollars are rounded to eight places, and Python's releases add them up differently.
_ROUNDING = 2e-8


def verify(bundle: Bundle, methods: Methods) -> list[str]:
    """Every problem, each starting with the file that it is in."""
    try:
        return check_manifest(bundle) or _check_content(bundle, methods)
    except BadInput as error:
        return [str(error).replace(f"{bundle.root}/", "")]


def _check_content(bundle: Bundle, methods: Methods) -> list[str]:
    plan, sealed = bundle.read(bundle.plan, TrialPlan), bundle.read_result()
    problems = copies.check_inputs(bundle, plan.digests)
    for entry in bundle.read_submission().changes.written.values() if bundle.has_finished("collect") else ():
        problems += copies.differences(bundle, bundle.blobs.folder / entry.sha256, entry) if entry.sha256 else []
    if problems:
        return problems
    criteria = read_yaml(bundle.criteria, Criteria).criteria
    _, method = load_verifier(copies.folder_of(bundle, "verifier"), methods)
    if sealed.status == "scored":
        refused = audit(bundle, criteria, method).problems
        if problems := [f"{bundle.name_of(bundle.verdict(name))}: {problem}" for name, problem in refused.items()]:
            return problems
    due = _as_of_its_day(assemble(plan, criteria, method, bundle, bundle.read_fault()), sealed, plan, bundle)
    stated, computed = sealed.model_dump(mode="json"), due.model_dump(mode="json")
    return [
        f"result.json: {name} is {str(stated[name])[:80]}, but the evidence gives {str(computed[name])[:80]}"
        for name in _differing(sealed, due)
    ]


def _as_of_its_day(due: Result, sealed: Result, plan: TrialPlan, bundle: Bundle) -> Result:
    flags = {*_FIRST_FLAGS.split(), *bundle.facts().flags, *sealed.flags}
    limits = plan.limits.model_fields_set | sealed.limits.keys()
    known = {
        "flags": tuple(flag for flag in due.flags if flag in flags),
        "limits": {name: value for name, value in due.limits.items() if name in limits},
        # Any other message is the recorded fault's.
        "message": sealed.message if due.status == "aborted" else due.message,
    }
    return due.model_copy(update=known)


def _differing(stated: BaseModel, due: BaseModel) -> list[str]:
    known = stated.model_fields_set.union(_FIRST_FIELDS.split())
    return [name for name, value in stated if name in known and not _is_same(name, value, getattr(due, name))]


def _is_same(name: str, stated: Any, due: Any) -> bool:
    if stated == due or stated is None or due is None:
        return bool(stated == due)
    if isinstance(stated, BaseModel):
        return not _differing(stated, due)
    if isinstance(stated, tuple):
        return len(stated) == len(due) and all(_is_same(name, *pair) for pair in zip(stated, due, strict=True))
    return name.endswith("usd") and math.isclose(stated, due, abs_tol=_ROUNDING)
