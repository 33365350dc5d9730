"""A result, for people."""

import contextlib
import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import get_args

from rich.text import Text

from orchestrator.bundle.records import FOR_REVIEW, CriterionResult, Result, Spend
from orchestrator.cli.terminal import Cell, Terminal, safe
from orchestrator.errors import BadInput
from orchestrator.formats import read_yaml
from orchestrator.grading.method import VerifierSpec
from orchestrator.intervals import Rate
from orchestrator.pattern.replies import Outcome, grades_replies
from orchestrator.report.answer_sheets import KINDS
from orchestrator.report.metrics import beside_nothing
from orchestrator.tracks import CATALOGUE

_STYLES = {"pass": "green", "ok": "green", "fail": "red", "failed": "red", "hung": "red", "crashed": "red"}
_STYLES |= {"scored": "green", "same": "green", "differs": "red"}
FLAGS = {
    "undeclared-model": "A model other than the one that you named answered: see system.served_models in result.json.",
    "effort-not-sent": "No request asked for the effort that you named: see effort in agent/calls.jsonl.",
    "no-reply": "The provider refused every request, so this says nothing of the model: see agent/calls.jsonl.",
    "registry-failed": "A package registry failed while the agent worked: see agent/packages.jsonl.",
    "blocked-request": "The gateway blocked a request: see agent/calls.jsonl.",
    "unseen-pictures": "This harness could not show the model some of the task's pictures: see agent/delivery.json.",
    "some-criteria": "Only some criteria were graded, so this is not the task's score.",
    "undeclared-judge": "A judge other than the one that you named answered: see calls.jsonl under evidence/.",
    "metric-missing": "A metric's model could not run, so that metric is null. The score does not need it.",
    "unanswered": "Some questions got no reply. They score 0, and count in no rate: see agent/calls.jsonl.",
    "no-reward": "The test gave no usable reward, which counts as 0: see test.log under evidence/.",
    "reward-out-of-range": "A reward outside its range counts as 0. If it is real, widen the range, and regrade.",
    "other-reward-file": "The test left a reward file that it does not use on the untouched task. That was ignored.",
    "original-passes": "The untouched task gets the full reward too, so this says nothing of the agent.",
    "test-lacks-something": "The test seems to need the network, root or a missing tool, so it may fail any work: "
    "see baseline.complaint in run.json under evidence/.",
}
_NOTES = {
    ("probes", "none"): "Graded by probes alone: no evaluator or adversary ran. "
    "To get them, add --judge provider:model.",
    ("judges", "rehearsal"): "The evaluator and the adversary were a stand-in that follows the probes.",
}


def coloured(word: str) -> Text:
    return safe(word, _STYLES.get(word, "yellow"))


def rate_text(rate: Rate) -> str:
    if rate.share is None:
        return "-"
    return f"{rate.count}/{rate.of} {rate.share:.0%} ({rate.low:.0%}-{rate.high:.0%})"


def _money(spend: Spend) -> str:
    if spend.usd is None:
        return f"cost unknown (at least ${spend.known_usd:.4f})" if spend.known_usd else "cost unknown"
    return f"${spend.usd:.4f}"


def _system(result: Result) -> str:
    system, regraded = result.system, f", regraded from {result.regrades.trial}" if result.regrades else ""
    if not system:
        return f"work handed in{regraded}"
    parts = (f"{system.harness} {system.version}", system.model, system.effort and f"{system.effort} effort")
    return ", ".join(filter(None, parts)) + regraded


def show_result(terminal: Terminal, result: Result, bundle: Path) -> None:
    terminal.line(safe(result.task, "bold"), f"  {_system(result)}")
    terminal.line()
    if result.score is None:
        terminal.line(safe(f"{result.status} ({result.cause}): no score", "bold red"))
        terminal.line(result.message or "")
    else:
        _view_of(result)(terminal, result)
    terminal.line()
    details = _details(result)
    terminal.table(("", ""), [(safe(name, "dim"), text) for name, text in details])
    terminal.line(safe("bundle".ljust(max((len(name) for name, _ in details), default=0)), "dim"), f"  {bundle}")
    for note in _notes(result, bundle):
        terminal.line()
        terminal.line(note)


def _view_of(result: Result) -> Callable[[Terminal, Result], None]:
    if grades_replies(result):
        return _show_answers
    if "do_nothing" in result.metrics:
        return _show_metrics
    return _show_kinds if all(one.kind and not one.verdict for one in result.criteria) else _show_criteria


def _show_kinds(terminal: Terminal, result: Result) -> None:
    """An app has hundreds of rows."""
    kinds = sorted({one.kind or "" for one in result.criteria})
    values = {kind: [one.value or 0 for one in result.criteria if (one.kind or "") == kind] for kind in kinds}
    rows = [(kind, f"{fmean(some):.2f}", f"{some.count(1)} of {len(some)}") for kind, some in values.items()]
    terminal.table(("kind", "score", "rows in full"), rows)
    terminal.line()
    reasons = Counter(one.reason for one in result.criteria if not one.value)
    for reason, count in reasons.most_common(3):
        terminal.line(safe(f"{count} at 0  ", "red"), safe(reason))
    terminal.line(safe(f"scored {result.score:.3f}", "bold"), "  For every row, use `view` or `explain` on the bundle.")


def _show_metrics(terminal: Terminal, result: Result) -> None:
    sheet, idle = beside_nothing(result.metrics), result.metrics.get("do_nothing")
    terminal.table(sheet.headings, [list(map(str, row)) for row in sheet.rows], is_headed=True)
    terminal.line()
    terminal.line(
        safe(f"scored {result.score:.3f}", "bold"), "" if idle is None else f"  Doing nothing scores {idle:.3f}."
    )


def _show_answers(terminal: Terminal, result: Result) -> None:
    labels = [one.labels or {} for one in result.criteria]
    counts = Counter((one.get("family", ""), one.get("picture", ""), one.get("outcome")) for one in labels)
    parts = sorted({key[:2] for key in counts}, key=lambda part: (part[0], part[1] == "noise"))
    rows = [(*part, *(str(counts[(*part, outcome)]) for outcome in get_args(Outcome))) for part in parts]
    terminal.table(("family", "picture", *get_args(Outcome)), rows, is_headed=True)
    terminal.line()
    if kinds := Counter(one["why"] for one in labels if "why" in one):
        terminal.line(
            "Biased replies: ", ", ".join(f"{count} {KINDS.get(kind, kind)}" for kind, count in kinds.most_common())
        )
    terminal.line(safe(f"scored {result.score:.3f}", "bold"), "  For intervals and splits, use `report` or `view`.")


def _show_criteria(terminal: Terminal, result: Result) -> None:
    rows: list[list[Cell]] = [
        [
            coloured(one.verdict or f"{one.value:.2f}"),
            one.id + " (keeps)" * one.keeps,
            _marks(one) + safe(one.reason, "dim" if one.verdict == "pass" else ""),
        ]
        for one in result.criteria
    ]
    terminal.table(("verdict", "criterion", "why"), rows)
    terminal.line()
    passed = sum(one.verdict == "pass" for one in result.criteria)
    tally = f"  {passed} of {len(rows)} criteria pass, {'solved' if result.solved else 'not solved'}"
    terminal.line(safe(f"scored {result.score:.2f}", "bold"), tally if result.solved is not None else "")


def _marks(criterion: CriterionResult) -> Text:
    return safe("".join(f"[{mark}] " for mark in criterion.marks), "yellow")


def _judging(result: Result) -> list[tuple[str, str]]:
    judged, spend = [one for one in result.criteria if one.evaluator], result.cost.judges
    marks = Counter(mark for one in judged for mark in one.marks)
    controls = Counter(one.control for one in judged if one.control)
    details = []
    if judged:
        passed = sum(one.evaluator == "pass" for one in judged)
        details.append(("evaluator", f"{result.judge}: passed {passed} of {len(judged)}"))
        changed = ", ".join(
            f"{marks[mark]} {mark}" for mark in ("overturned", "restored", "disputed", "unchallenged") if marks[mark]
        )
        details.append(("adversary", f"{result.adversary}: {changed or 'upheld all'}" if result.adversary else "none"))
        details += [("control", ", ".join(f"{count} {word}" for word, count in controls.items()))] * bool(controls)
        details.append(("audit", "every verdict has its evidence"))
    if spend.requests:
        details.append(("judges", f"{spend.requests} calls, {_usage(spend)}"))
    return details


def _usage(spend: Spend) -> str:
    given = f"{spend.input_tokens:,} tokens in ({spend.cached_tokens:,} cached)"
    more = f" without {spend.unmetered} unmetered calls" if spend.unmetered else ""
    return f"{given}, {spend.output_tokens:,} out ({spend.reasoning_tokens:,} reasoning){more}, {_money(spend)}"


def _details(result: Result) -> list[tuple[str, str]]:
    details, spend, submission = [], result.cost.agent, result.submission
    if result.delivered:
        forms = (f"{name.removeprefix('attachments/')} ({form})" for name, form in result.delivered.items())
        details.append(("inputs", ", ".join(forms)))
    if result.stopped:
        why = f": {result.stopped_detail}" if result.stopped_detail else ""
        waited = result.seconds.get("rate_limits", 0)
        aside = f", not counting {waited:.1f} s of rate limits" if waited >= 0.05 else ""
        details.append(("agent", f"{result.stopped} after {result.seconds.get('agent', 0):.1f} s{aside}{why}"))
    if spend and spend.requests:
        details.append(("model", f"{spend.requests} calls, {'free' if result.rehearsal else _usage(spend)}"))
    if result.cost.discarded.requests:
        details.append(
            ("lost", f"{result.cost.discarded.requests} calls in earlier tries, {_money(result.cost.discarded)}")
        )
    if (calls := result.metrics.get("tool_call_count")) is not None:
        turns, failed = (result.metrics.get(name) or 0 for name in ("step_count", "failed_call_count"))
        details.append(("tools", f"{calls:g} calls in {turns:g} turns, {failed:g} failed"))
    details += [
        (name.removesuffix("_model"), text) for name, text in result.conditions.items() if name.endswith("_model")
    ]
    track = CATALOGUE.tracks.get(result.track)
    if submission and not submission.refused and track and track.offers in ("app", "folder"):
        names = [one.path for one in submission.left_out]
        left_out = f"; left out: {', '.join(names[:5])}{' and more' * (len(names) > 5)}" if names else ""
        details.append(("files", f"{submission.written} written, {submission.deleted} deleted{left_out}"))
    return details + _judging(result)


def _notes(result: Result, bundle: Path) -> list[Text]:
    notes = [safe(FLAGS.get(flag, flag), "yellow") for flag in result.flags if flag != "review"]
    where = shlex.quote(str(bundle))
    if result.score is None:
        kept = "The submission is kept, so the agent will not run again. " if result.submission else ""
        return (
            [*notes, safe(f"{kept}To try again:\n  orchestrate run --resume {where}")]
            if result.cause not in ("task", "harness")
            else notes
        )
    if doubtful := [one.id for one in result.criteria if FOR_REVIEW.intersection(one.marks)]:
        notes.append(safe(f"For review: {', '.join(doubtful)}.\n  orchestrate explain {where} {doubtful[0]}", "yellow"))
    with contextlib.suppress(BadInput):
        method = read_yaml(bundle / "verifier" / "verifier.yaml", VerifierSpec).method
        notes += [safe(note, "dim")] if (note := _NOTES.get((method, result.judge))) else []
    return notes
