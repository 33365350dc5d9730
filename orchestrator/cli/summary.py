"""A result, for people."""

import shlex
from pathlib import Path

from rich.text import Text

from orchestrator.bundle.records import Result, Spend
from orchestrator.cli.terminal import Cell, Terminal, safe

_STYLES = {"pass": "green", "ok": "green", "fail": "red", "failed": "red", "hung": "red", "crashed": "red"}
_FLAGS = {
    "undeclared-model": "A model other than the one that you named answered: see system.served_models in result.json.",
    "blocked-request": "The gateway blocked a request: see agent/calls.jsonl.",
}


def coloured(word: str) -> Text:
    return safe(word, _STYLES.get(word, "yellow"))


def _money(spend: Spend) -> str:
    if spend.usd is None:
        return f"cost unknown (at least ${spend.known_usd:.4f})" if spend.known_usd else "cost unknown"
    return f"${spend.usd:.4f}"


def _system(result: Result) -> str:
    if not result.system:
        return "work handed in"
    return f"{result.system.harness} {result.system.version}" + f", {result.system.model}" * bool(result.system.model)


def show_result(terminal: Terminal, result: Result, bundle: Path) -> None:
    terminal.line(safe(result.task, "bold"), f"  {_system(result)}")
    terminal.line()
    if result.score is None:
        terminal.line(safe(f"{result.status} ({result.cause}): no score", "bold red"))
        terminal.line(result.message or "")
    else:
        _show_criteria(terminal, result)
    terminal.line()
    terminal.table(("", ""), [(safe(name, "dim"), text) for name, text in _details(result)])
    terminal.line(safe("bundle", "dim"), f"  {bundle}")
    for note in _notes(result, bundle):
        terminal.line()
        terminal.line(note)


def _show_criteria(terminal: Terminal, result: Result) -> None:
    rows: list[list[Cell]] = [
        [
            coloured(one.verdict or f"{one.value:.2f}"),
            one.id + " (keeps)" * one.keeps,
            safe(one.reason, "dim" if one.verdict == "pass" else ""),
        ]
        for one in result.criteria
    ]
    terminal.table(("verdict", "criterion", "why"), rows)
    terminal.line()
    passed = sum(one.verdict == "pass" for one in result.criteria)
    tally = f"  {passed} of {len(rows)} criteria pass, {'solved' if result.solved else 'not solved'}"
    terminal.line(safe(f"scored {result.score:.2f}", "bold"), tally if result.solved is not None else "")


def _details(result: Result) -> list[tuple[str, str]]:
    details, spend, submission = [], result.cost.agent, result.submission
    if result.stopped:
        why = f": {result.stopped_detail}" if result.stopped_detail else ""
        details.append(("agent", f"{result.stopped} after {result.seconds.get('agent', 0):.1f} s{why}"))
    if spend and spend.requests:
        usage = f"{spend.input_tokens:,} tokens in, {spend.output_tokens:,} out, {_money(spend)}"
        details.append(("model", f"{spend.requests} calls, {'free' if result.rehearsal else usage}"))
    if result.cost.discarded.requests:
        details.append(
            ("lost", f"{result.cost.discarded.requests} calls in earlier tries, {_money(result.cost.discarded)}")
        )
    if submission and not submission.refused:
        names = [one.path for one in submission.left_out]
        left_out = f"; left out: {', '.join(names[:5])}{' and more' * (len(names) > 5)}" if names else ""
        details.append(("files", f"{submission.written} written, {submission.deleted} deleted{left_out}"))
    return details


def _notes(result: Result, bundle: Path) -> list[Text]:
    notes = [safe(_FLAGS.get(flag, flag), "yellow") for flag in result.flags]
    where = shlex.quote(str(bundle))
    if result.score is None:
        kept = "The submission is kept, so the agent will not run again. " if result.submission else ""
        return (
            [*notes, safe(f"{kept}To try again:\n  orchestrate run --resume {where}")]
            if result.cause != "task"
            else notes
        )
    if result.judge == "none":
        notes.append(
            safe("Graded by probes alone: no evaluator or adversary ran, and this release has neither.", "dim")
        )
    return notes
