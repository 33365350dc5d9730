"""`explain`."""

import shlex
from argparse import Namespace
from pathlib import Path

from orchestrator.browser.records import StepRecord
from orchestrator.bundle.folder import Bundle
from orchestrator.capped import last_lines
from orchestrator.cli.evidence import show_judgement, show_step
from orchestrator.cli.summary import coloured, show_result
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.collection import planned
from orchestrator.collection.archive import unzipped
from orchestrator.collection.finding import Collection, gather
from orchestrator.collection.reviews import Review, Reviews
from orchestrator.errors import BadInput
from orchestrator.formats import read_yaml
from orchestrator.grading.command.method import LOG
from orchestrator.grading.exhibit import QUOTES
from orchestrator.grading.judges.records import Judgement
from orchestrator.report.sheets import several
from orchestrator.task.criteria import Criteria, Criterion
from orchestrator.tracks import CATALOGUE
from orchestrator.trial import verify as verifying


def explain(arguments: Namespace, terminal: Terminal) -> bool:
    bundle, reviews, digest = _chosen(arguments, terminal)
    if isinstance(bundle, Collection):
        return _list(terminal, bundle)
    result = bundle.read_result()
    rulings = {one.id: reviews.of((digest, position)) for position, one in enumerate(result.criteria)}
    problems = verifying.verify(bundle, CATALOGUE.methods)
    bundle.read_bytes(bundle.criteria)
    criteria = read_yaml(bundle.criteria, Criteria).criteria
    chosen = [criterion for criterion in criteria if arguments.criterion in (None, criterion.id)]
    if not chosen:
        known = ", ".join(criterion.id for criterion in criteria)
        raise BadInput(f'This bundle has no criterion "{arguments.criterion}". It has: {known}.')
    if problems:
        terminal.say(f"Do not trust what follows: the bundle does not verify ({problems[0]}).")
    if terminal.as_json:
        explained = [_as_json(bundle, criterion, rulings.get(criterion.id, [])) for criterion in chosen]
        terminal.json({"task": result.task, "status": result.status, "verified": not problems, "criteria": explained})
        return not problems
    if not arguments.criterion:
        show_result(terminal, result, bundle.root)
        terminal.line()
    for criterion in chosen:
        _show(terminal, bundle, criterion, every_step=bool(arguments.criterion or arguments.steps))
        for one in rulings.get(criterion.id, ()):
            terminal.line(safe("  ruling ", "bold"), coloured(one.ruling), f" by {one.reviewer}: {one.reason}")
        terminal.line()
    if any(bundle.steps(criterion.id).exists() for criterion in chosen):
        terminal.line(safe(QUOTES, "dim"))
    return not problems


def _chosen(arguments: Namespace, terminal: Terminal) -> tuple[Bundle | Collection, Reviews, str]:
    """With the bundle's digest. A collection means that no trial of it was named."""
    path, name = arguments.bundle, arguments.trial
    found = gather([path])
    if name and len(found.trials) == 1 and name not in found.ids and (Path(name) / "plan.json").exists():
        raise BadInput(f"{path} and {name} are two trials. Name one, or the folder that holds them to get a list.")
    for batch in found.batches:
        if absent := planned.missing(batch, planned.members(batch, found.trials)):
            terminal.say(f"There is no usable result for {several(len(absent), 'planned trial')}, such as {absent[0]}.")
    if len(found.trials) + len(found.damaged) == 1 and not (arguments.criterion or name in found.ids):
        name, arguments.criterion = None, name
    elif not name:
        return found, Reviews([]), ""
    trial = found.named(name) if name else next(iter(found.trials), None)
    bundle = Bundle.at(Path(trial.folder) if trial else unzipped(path))
    return bundle, Reviews(found.reviews), trial.digest if trial else ""


def _list(terminal: Terminal, found: Collection) -> bool:
    failing = [[one.id for one in trial.result.criteria if one.verdict == "fail"] for trial in found.trials]
    if terminal.as_json:
        listed = zip(found.trials, failing, strict=True)
        trials = [
            {"trial": one.result.trial, "path": one.name, "score": one.result.score, "fails": ids}
            for one, ids in listed
        ]
        terminal.json({"trials": trials, "damaged": found.damaged})
        return not found.damaged
    rows = [
        (result.trial, result.status if result.score is None else f"{result.score:.2f}", ", ".join(ids))
        for result, ids in zip((one.result for one in found.trials), failing, strict=True)
    ]
    terminal.table(
        ("trial", "score", "fails"), rows + [(name, "damaged", why) for name, why in found.damaged.items()], True
    )
    path = shlex.quote(str(found.sources[0].given))
    terminal.line(f"\nFor one of them:\n  orchestrate explain {path} TRIAL [CRITERION] [--steps]")
    return not found.damaged


def _as_json(bundle: Bundle, criterion: Criterion, rulings: list[Review]) -> dict[str, object]:
    verdict, steps = bundle.read_verdict(criterion.id), bundle.read_lines(bundle.steps(criterion.id), StepRecord)
    judgement = bundle.read_if_there(bundle.judgement(criterion.id), Judgement)
    return {
        "id": criterion.id,
        "text": criterion.text,
        "verdict": verdict and verdict.verdict,
        "reason": verdict and verdict.reason,
        "log": verdict and verdict.log,
        "marks": verdict.marks if verdict else (),
        "judgement": judgement and judgement.model_dump(mode="json"),
        "reviews": [one.model_dump(mode="json") for one in rulings],
        "evidence": bundle.name_of(bundle.evidence(criterion.id)),
        "steps": [step.model_dump(mode="json", exclude_defaults=True) for step in steps],
    }


def _show(terminal: Terminal, bundle: Bundle, criterion: Criterion, every_step: bool) -> None:
    verdict, folder = bundle.read_verdict(criterion.id), bundle.evidence(criterion.id)
    word = "undecided" if verdict is None else verdict.verdict or f"{verdict.value:.2f}"
    terminal.line(coloured(word), "  ", safe(criterion.id, "bold"), f"  {' '.join(criterion.text.split())}")
    if judgement := bundle.read_if_there(bundle.judgement(criterion.id), Judgement):
        show_judgement(terminal, bundle, criterion, judgement, every_step)
    else:
        steps = bundle.read_lines(bundle.steps(criterion.id), StepRecord)
        for step in steps if every_step else steps[-1:]:
            show_step(terminal, step, folder, every_step)
        if verdict and (every_step or not steps):
            terminal.line(f"  {verdict.reason}")
        for picture in sorted(folder.glob("*.jpg"), reverse=True) if every_step else ():
            terminal.line(safe(f"  {picture}", "dim"))
    if verdict and verdict.log:
        log = bundle.root / verdict.log.lstrip("/")
        terminal.line(safe(f"  {log}", "dim"))
        is_the_reason = verdict.verdict != "pass" and log.name == LOG
        if (every_step or is_the_reason) and ".." not in log.parts[len(bundle.root.parts) :]:
            terminal.line(last_lines(bundle.read_bytes(log).decode(errors="replace"), 30 if every_step else 10))
    if every_step and (folder / "trace.zip").exists():
        terminal.line(safe(f"  Playwright trace: {folder / 'trace.zip'}", "dim"))
