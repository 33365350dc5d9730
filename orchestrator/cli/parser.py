"""Commands and flags."""

import argparse
from pathlib import Path

from orchestrator import __version__

_EPILOG = """\
Try it with no model and no key:  orchestrate run --harness codex --task re-042
Exit status: 0 done (whatever the score), 1 unscored or a check failed, 2 bad input, 130 interrupted."""

_TASK = "a bundled id or a folder"
_SEAT = """\
  orchestrate seat                          list the open seats and their cases
  orchestrate seat SEAT next ROLE           take a case, as evaluator, adversary or arbiter
  orchestrate seat TICKET TOOL [ARGUMENT]   use one of the case's tools
  orchestrate seat TICKET brief             show the case again
  orchestrate seat SEAT mcp ROLE            offer all this as an MCP server on stdio"""


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="orchestrate",
        description="Run coding agents on UI tasks, and grade them by what a browser shows.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"orchestrate {__version__}")
    commands = parser.add_subparsers(dest="name", metavar="COMMAND", title="commands")

    def command(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
        one.set_defaults(handler=handler)
        one.add_argument("--json", action="store_true", help="print one JSON value; progress goes to stderr")
        return one

    run = command("run", "trials:run", "run an agent on a task and grade its work")
    run.add_argument("--harness", help="a bundled name or a folder")
    run.add_argument("--task", help=_TASK)
    _add_grading_flags(run)
    run.add_argument("--model", help="provider:name, or rehearsal:SAMPLE (default: a rehearsal, which is free)")
    run.add_argument("--effort", metavar="LEVEL", help="reasoning effort, such as high (default: the harness's own)")
    run.add_argument(
        "--harness-version", metavar="VERSION", help="an exact version to install (default: the pinned one)"
    )
    run.add_argument("--command", help="what the shell harness runs")
    run.add_argument("--files", nargs="+", action="extend", metavar="PATH", help="copy into the work folder first")
    run.add_argument("--agent-seconds", type=float, metavar="N", help="the agent's time (default: the task's)")
    run.add_argument("--max-cost", type=float, metavar="USD", help="cap on the agent's cost (default: 5)")
    run.add_argument("--max-tokens", type=_at_least_one, metavar="N", help="cap on its input plus output tokens")
    run.add_argument("--max-requests", type=_at_least_one, metavar="N", help="cap on its model calls (default: 500)")
    run.add_argument("--resume", type=Path, metavar="BUNDLE", help="finish a trial that was interrupted or unscored")

    grade = command("grade", "trials:grade", "grade work that was done elsewhere")
    grade.add_argument("--task", required=True, help=_TASK)
    _add_grading_flags(grade)
    source = grade.add_mutually_exclusive_group(required=True)
    source.add_argument("--workspace", type=Path, metavar="DIR", help="a folder that replaces the app's")
    source.add_argument("--patch", type=Path, metavar="FILE", help="a diff against the app's folder")

    regrade = command("regrade", "trials:regrade", "grade a stored submission again, into a new bundle")
    regrade.add_argument("bundle", type=Path, metavar="BUNDLE", help="or a folder of bundles")
    regrade.add_argument("--task", help="the same task with other criteria (default: the bundle's copy)")
    _add_grading_flags(regrade)

    seat = command("seat", "seat:sit", "judge the cases of a run that has --judge external")
    seat.formatter_class, seat.epilog = argparse.RawDescriptionHelpFormatter, _SEAT
    seat.add_argument("where", nargs="?", metavar="SEAT|TICKET")
    seat.add_argument("verb", nargs="?", metavar="VERB")
    seat.add_argument("words", nargs="*", metavar="ARGUMENT")
    seat.add_argument("--wait", type=float, default=60, metavar="S", help="how long next waits (default: 60)")
    seat.add_argument("--short", action="store_true", help="leave out what the role's last case already said")

    calibrate = command("calibrate", "calibration:calibrate", "measure a judge on samples whose verdicts are known")
    calibrate.add_argument("--task", nargs="+", action="extend", required=True, help="bundled ids or folders")
    _add_grading_flags(calibrate)
    calibrate.add_argument("--sample", nargs="+", action="extend", metavar="NAME", help="only these (default: all)")
    calibrate.add_argument("--without-probes", action="store_true", help="keep the probes from the judges")
    calibrate.add_argument("--at-once", type=_at_least_one, default=1, metavar="N", help="samples graded together")

    replay = command("replay", "replay:replay", "take a bundle's cited steps again, with no model")
    replay.add_argument("bundle", type=Path, metavar="BUNDLE")
    replay.add_argument("criterion", nargs="?", metavar="CRITERION", help="only this one")
    replay.add_argument("--on", choices=("submission", "original"), default="submission", help="the app to rebuild")

    verify = command("verify", "bundles:verify", "check a bundle's hashes, audit and score, offline")
    verify.add_argument("bundle", type=Path, metavar="BUNDLE")

    explain = command("explain", "bundles:explain", "show why each criterion got its verdict")
    explain.add_argument("bundle", type=Path, metavar="BUNDLE")
    explain.add_argument("criterion", nargs="?", metavar="CRITERION", help="show every step of this one")

    trajectory = command("trajectory", "trajectory:show", "show what an agent did, from a bundle or any agent's log")
    trajectory.add_argument("path", type=Path, metavar="LOG_OR_BUNDLE")
    trajectory.add_argument("--steps", action="store_true", help="list every action")
    trajectory.add_argument("--atif", type=Path, metavar="FILE", help="also write it as an ATIF trajectory")

    listing = command("list", "listing:show", "list the bundled tasks, harnesses and verifiers")
    listing.add_argument("kind", nargs="?", choices=("tasks", "harnesses", "verifiers"))

    command("doctor", "machine:doctor", "check that this machine can run trials")

    clean = command("clean", "machine:clean", "remove what killed runs left behind")
    clean.add_argument("--all", action="store_true", help="also remove the cached images and harnesses")
    clean.add_argument("--dry-run", action="store_true", help="only list it")
    return parser


def _add_grading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--judge", help="provider:name, external, rehearsal, or none for probes alone")
    parser.add_argument("--adversary", help="provider:name, external or none (default: as --judge)")
    parser.add_argument("--max-judge-cost", type=float, metavar="USD", help="cap on a trial's judges (default: 5)")
    parser.add_argument("--max-judge-tokens", type=_at_least_one, metavar="N", help="cap on their tokens")
    parser.add_argument("--seat", metavar="NAME", help="a name for the external judge's seat")
    parser.add_argument("--verifier", help="a bundled name or a folder (default: the task's)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the bundle goes (default: runs)")
    parser.add_argument(
        "--tries", type=_at_least_one, metavar="N", help="tries, if the infrastructure fails (default: 3)"
    )
