"""Checks a bundle offline: its hashes, then its audit and its score, worked out again."""

from orchestrator.bundle.folder import Bundle
from orchestrator.bundle.manifest import check_manifest
from orchestrator.errors import BadInput
from orchestrator.formats import read_yaml
from orchestrator.grading.method import Methods, load_verifier
from orchestrator.task.criteria import Criteria
from orchestrator.trial import copies
from orchestrator.trial.outcome import assemble, audit
from orchestrator.trial.plan import TrialPlan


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
    stated = sealed.model_dump(mode="json")
    computed = assemble(plan, criteria, method, bundle, bundle.read_fault()).model_dump(mode="json")
    return [
        f"result.json: {name} is {str(stated[name])[:80]}, but the evidence gives {str(computed[name])[:80]}"
        for name in stated
        if stated[name] != computed[name]
    ]
