"""`review`."""

import shlex
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from orchestrator.cli.reporting import show_reviewing, study_of
from orchestrator.cli.summary import coloured
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.collection.archive import kept_for_a_week
from orchestrator.collection.checking import problems_of
from orchestrator.collection.reviews import Draw
from orchestrator.errors import BadInput
from orchestrator.report.building import Study
from orchestrator.report.disputes import disputes
from orchestrator.report.sampling import Case, cases_of, is_done, reviewing
from orchestrator.tracks import CATALOGUE
from orchestrator.viewer.case_file import CaseFile, File
from orchestrator.viewer.filmstrip import blind_reels

_LISTED = 30
_RULE = "--ruling pass|fail|unsure --reason '...'"


def review(arguments: Namespace, terminal: Terminal) -> bool:
    is_ruling = bool(arguments.ruling or arguments.reason)
    if arguments.sample and arguments.trial:
        raise BadInput("A blind sample chooses its own verdicts. Leave out the trial, or --sample.")
    if arguments.item and not arguments.sample:
        raise BadInput("--item names a verdict of a sample. Add --sample.")
    needed = ["reviewer"] * bool(arguments.sample) + ["ruling", "reason", "reviewer"] * is_ruling
    needed += ["item"] * bool(arguments.sample and is_ruling)
    if absent := [f"--{name}" for name in dict.fromkeys(needed) if not vars(arguments)[name]]:
        raise BadInput(f"That also needs {' and '.join(absent)}.")
    study = study_of([arguments.path], arguments)
    for problem in study.reviews.unreadable[:5]:
        terminal.say(f"A ruling was left out: {problem}")
    if arguments.sample:
        _sample(study, arguments, terminal)
    elif is_ruling or arguments.trial:
        _rule(study, _case(study, arguments), arguments, terminal)
    else:
        _queue(study, arguments, terminal)
    return True


def _case(study: Study, arguments: Namespace) -> Case:
    trials = study.collection.trials
    if arguments.criterion:
        trial, name = study.collection.named(arguments.trial), arguments.criterion
    elif arguments.trial and len(trials) == 1:
        trial, name = trials[0], arguments.trial
    else:
        raise BadInput(f"Name a trial and its criterion, as in: review PATH TRIAL CRITERION {_RULE} --reviewer NAME")
    if name not in (known := [one.id for one in trial.result.criteria]):
        raise BadInput(f'{trial.name} has no criterion "{name}". It has: {", ".join(known)}.')
    return Case(trial, known.index(name))


def _rule(study: Study, case: Case, arguments: Namespace, terminal: Terminal) -> None:
    if arguments.ruling:
        study.reviews.add(*case, arguments.reviewer, arguments.ruling, arguments.reason)
    if problems := problems_of(case.trial, CATALOGUE.methods):
        terminal.say(f"Do not trust its evidence: {case.trial.name} does not verify ({problems[0]}).")
    if case.trial in study.counted.superseded:
        terminal.say(f"{case.trial.name} has been regraded since, so a ruling on it changes no score.")
    reviews, sealed = study.reviews.of(case.key), case.criterion.verdict
    if terminal.as_json:
        listed = [one.model_dump(mode="json") for one in reviews]
        found = {"verdict": sealed, "after_review": study.reviews.ruling(case.key) or sealed, "reviews": listed}
        terminal.json({"trial": case.trial.name, "criterion": case.criterion.id, **found})
        return
    terminal.line(safe(case.criterion.id, "bold"), f" in {case.trial.name}")
    rows = [(one.reviewer, coloured(one.ruling), one.reason) for one in reviews]
    terminal.table(("", "", ""), [("sealed", coloured(sealed or "none"), case.criterion.reason or ""), *rows])
    if arguments.ruling:
        terminal.line(f"\nRecorded in {case.trial.reviews_file}. The sealed verdict has not changed.")


def _queue(study: Study, arguments: Namespace, terminal: Terminal) -> None:
    queue, done = disputes(study.boards, study.reviews, study.choices.by), reviewing(study.attempts, study.reviews)
    listed = [
        {
            "trial": one.case.trial.name,
            "system": study.names[one.system],
            "criterion": one.case.criterion.id,
            "verdict": one.case.criterion.verdict,
            "doubts": one.doubts,
            "could_change": one.stake,
        }
        for one in queue
    ]
    ruled = [(case, one) for case in cases_of(study.attempts) for one in study.reviews.of(case.key)]
    if terminal.as_json:
        terminal.json(
            {
                "disputed": listed,
                "rulings": [one.model_dump(mode="json") for _, one in ruled],
                "review": done and done.model_dump(mode="json"),
            }
        )
        return
    if done:
        show_reviewing(terminal, done)
        changing = [
            (one.trial, one.criterion, case.criterion.verdict or "", one.ruling, one.reviewer)
            for case, one in ruled
            if one.ruling != case.criterion.verdict
        ]
        terminal.table(("trial", "criterion", "sealed", "ruling", "by"), changing[:_LISTED], is_headed=bool(changing))
        terminal.line()
    terminal.line(
        safe(f"Disputed verdicts: {len(queue):,}" + f", the first {_LISTED}" * (len(queue) > _LISTED), "bold")
    )
    rows = [
        (one.stake, one.case.trial.name, one.case.criterion.id, one.case.criterion.verdict or "", ", ".join(one.doubts))
        for one in queue[:_LISTED]
    ]
    if rows:
        terminal.table(("could change", "trial", "criterion", "verdict", "why"), rows, is_headed=True)
    path = shlex.quote(str(arguments.path))
    terminal.line("\nA wrong verdict need not be disputed. To read the evidence of any, and rule on it:")
    terminal.line(f"  orchestrate view {path}\n  orchestrate explain {path} [TRIAL [CRITERION]]")
    terminal.line(f"  orchestrate review {path} TRIAL CRITERION {_RULE} --reviewer NAME")
    terminal.line(f"To measure the judge:\n  orchestrate review {path} --sample 30 --reviewer NAME")


def _sample(study: Study, arguments: Namespace, terminal: Terminal) -> None:
    cases = study.sample(Draw(seed=arguments.seed, size=arguments.sample))
    # Trials that have arrived since may have pushed it out of the sample.
    chosen = (
        next((case for case in cases_of(study.attempts) if case.token == arguments.item), None)
        if arguments.item
        else None
    )
    if arguments.item and not chosen:
        raise BadInput(f'--item: there is no item "{arguments.item}". Leave it out to be shown your next.')
    if chosen and arguments.ruling:
        draw = Draw(seed=arguments.seed, size=len(cases))
        study.reviews.add(chosen.trial, chosen.position, arguments.reviewer, arguments.ruling, arguments.reason, draw)
    left = [case for case in cases if not is_done(case, study.reviews, arguments.reviewer)]
    item = chosen if chosen and not arguments.ruling else next(iter(left), None)
    told = _blind(item) if item else {}
    if terminal.as_json:
        terminal.json({"size": len(cases), "left": len(left), "item": item and item.token, **told})
    elif item:
        terminal.line(
            safe(f"{len(left)} of {len(cases)} left.", "bold"), " The verdict and each check's outcome are hidden."
        )
        for name, text in told.items():
            terminal.line("\n", safe(name, "dim"), "\n", text if isinstance(text, str) else "\n".join(text) or "none")
        terminal.line(f"\nTo rule, run this again with: --item {item.token} {_RULE}")
    elif done := reviewing(study.attempts, study.reviews):
        show_reviewing(terminal, done)


def _blind(chosen: Case) -> dict[str, str | list[str]]:
    case = CaseFile(chosen.trial, "", CATALOGUE.methods)
    if not (criterion := case.criterion(chosen.criterion)):
        raise BadInput("The criteria are withheld from a public copy, so it cannot be reviewed. Ask for a full export.")
    if case.problems:
        raise BadInput(f"{chosen.trial.name} does not verify ({case.problems[0]}). Restore it.")
    folder = Path(tempfile.mkdtemp(dir=kept_for_a_week("blind")))

    def copied(file: File | None) -> str:
        """Its own path would name the system."""
        return str(shutil.copyfile(file.path, folder / Path(file.address).name)) if file else "no screenshot"

    return {
        "history": [f"{turn.role}: {turn.content}" for turn in case.history],
        "request": case.spec.request.strip(),
        "attachments": [copied(one.file) for one in case.attachments()],
        "criterion": criterion.text,
        "steps": [
            f"{reel.title}: {frame.step.step}\n  {copied(frame.picture)}"
            for reel in blind_reels(case, case.exhibit(chosen.position).steps)
            for frame in reel.frames
        ],
    }
