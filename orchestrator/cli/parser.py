"""Commands and flags."""

import argparse
from functools import partial
from pathlib import Path

from orchestrator import __version__
from orchestrator.cli.parser_audit import add_audit_commands
from orchestrator.cli.parser_tracks import add_canvas_commands, add_pattern_commands
from orchestrator.cli.parser_values import at_least_one, dollars, shard

_EPILOG = """\
Try it with no model and no key:  orchestrate run --harness codex --task re-042
Exit status: 0 done (whatever the score), 1 unscored or a check failed, 2 bad input, 130 interrupted."""

_TASK = "a bundled id or a folder"
_TASKS = "bundled ids, patterns such as 're-*', or folders"
_SEAT = """\
  orchestrate seat                          list the open seats and their cases
  orchestrate seat SEAT next ROLE           take a case, as evaluator, adversary or arbiter
  orchestrate seat TICKET TOOL [ARGUMENT]   use one of the case's tools
  orchestrate seat TICKET brief             show the case again
  orchestrate seat SEAT mcp ROLE            offer all this as an MCP server on stdio"""


def _command(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, handler: str, summary: str
) -> argparse.ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}."
    one = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
    one.set_defaults(handler=handler)
    one.add_argument("--json", action="store_true", help="print one JSON value; progress goes to stderr")
    return one


def _verbs(parser: argparse.ArgumentParser) -> "partial[argparse.ArgumentParser]":
    return partial(_command, parser.add_subparsers(dest="verb", metavar="VERB", title="verbs", required=True))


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

    command = partial(_command, commands)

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
    run.add_argument("--max-tokens", type=at_least_one, metavar="N", help="cap on its input plus output tokens")
    run.add_argument("--max-requests", type=at_least_one, metavar="N", help="cap on its model calls (default: 500)")
    run.add_argument("--resume", type=Path, metavar="BUNDLE", help="finish a trial that was interrupted or unscored")

    grade = command("grade", "trials:grade", "grade work that was done elsewhere")
    grade.add_argument("--task", required=True, help=_TASK)
    _add_grading_flags(grade)
    source = grade.add_mutually_exclusive_group(required=True)
    source.add_argument("--workspace", type=Path, metavar="DIR", help="a folder that replaces the app's")
    source.add_argument("--patch", type=Path, metavar="FILE", help="a diff against the app's folder")
    source.add_argument("--sample", metavar="NAME", help="one of the task's samples")
    grade.add_argument("--criterion", nargs="+", action="extend", metavar="ID", help="only these (default: all)")

    _add_batch_commands(command)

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
    on = calibrate.add_mutually_exclusive_group(required=True)
    on.add_argument("--task", nargs="+", action="extend", help=_TASKS)
    on.add_argument("--vision", action="store_true", help="measure instead how well the judge sees sizes")
    _add_grading_flags(calibrate)
    calibrate.add_argument("--sample", nargs="+", action="extend", metavar="NAME", help="only these (default: all)")
    calibrate.add_argument("--without-probes", action="store_true", help="keep the probes from the judges")
    calibrate.add_argument("--at-once", type=at_least_one, default=1, metavar="N", help="samples graded together")

    replay = command("replay", "replay:replay", "take a bundle's cited steps again, with no model")
    replay.add_argument("bundle", type=Path, metavar="PATH", help="a bundle, a folder of runs or an exported zip")
    replay.add_argument("trial", nargs="?", metavar="TRIAL", help="if the path holds several")
    replay.add_argument("criterion", nargs="?", metavar="CRITERION", help="only this one")
    replay.add_argument("--on", choices=("submission", "original"), default="submission", help="the app to rebuild")

    add_audit_commands(command)

    explain = command("explain", "bundles:explain", "show why each criterion got its verdict")
    explain.add_argument("bundle", type=Path, metavar="PATH", help="a bundle, a folder of runs or an exported zip")
    explain.add_argument("trial", nargs="?", metavar="TRIAL", help="if the path holds several (default: list them)")
    explain.add_argument("criterion", nargs="?", metavar="CRITERION", help="show every step of this one")
    explain.add_argument("--steps", action="store_true", help="show every step of every criterion")

    trajectory = command("trajectory", "trajectory:show", "show what an agent did, from a bundle or any agent's log")
    trajectory.add_argument("path", type=Path, metavar="LOG_OR_BUNDLE")
    trajectory.add_argument("--steps", action="store_true", help="list every action")
    trajectory.add_argument("--atif", type=Path, metavar="FILE", help="also write it as an ATIF trajectory")

    _add_task_commands(commands.add_parser("task", help="make, check and try tasks", allow_abbrev=False))

    _add_import_commands(commands.add_parser("import", help="bring in tasks of another format", allow_abbrev=False))

    canvas = commands.add_parser("canvas", help="serve, score and draw designs", allow_abbrev=False)
    add_canvas_commands(_verbs(canvas))
    pattern = commands.add_parser("pattern", help="build questions that test a model's eye", allow_abbrev=False)
    add_pattern_commands(_verbs(pattern))

    listing = command("list", "listing:show", "list the bundled tasks, harnesses and verifiers")
    listing.add_argument("kind", nargs="?", choices=("tasks", "harnesses", "verifiers"))

    command("doctor", "machine:doctor", "check that this machine can run trials")

    completion = command("completion", "completion:script", "print a script that completes commands, flags and names")
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))

    clean = command("clean", "machine:clean", "remove what killed runs left behind")
    clean.add_argument("--all", action="store_true", help="also remove the cached images and harnesses")
    clean.add_argument("--dry-run", action="store_true", help="only list it")
    return parser


def _add_batch_commands(command: "partial[argparse.ArgumentParser]") -> None:
    batch = command("batch", "batches:batch", "run many systems on many tasks; run it again to resume")
    batch.add_argument("job", type=Path, metavar="JOB", help="a job.yaml")
    batch.add_argument("--out", type=Path, metavar="DIR", help="the batch's folder (default: runs/NAME beside the job)")
    batch.add_argument("--dry-run", action="store_true", help="print the plan, and do nothing")
    batch.add_argument("--concurrency", type=at_least_one, metavar="N", help="trials at once (default: the job's)")
    batch.add_argument("--budget", type=dollars, metavar="USD", help="cap on all spending (default: the job's)")
    batch.add_argument("--drop", action="store_true", help="accept that the job has lost tasks, systems or attempts")
    batch.add_argument("--shard", type=shard, metavar="I/N", help="only this part, with its part of the budget")
    cluster = batch.add_mutually_exclusive_group()
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    cluster.add_argument("--slurm", type=Path, metavar="FILE", help="run on Slurm jobs, as this file describes them")
    for name, what in (("ca", "certificate authority"), ("cert", "certificate"), ("key", "private key")):
        batch.add_argument(f"--tls-{name}", type=Path, metavar="FILE", help=f"the {what} for the cluster")

    status = command("status", "batches:status", "show how far a batch is, also while it runs")
    status.add_argument("folder", type=Path, metavar="DIR")

    merge = command("merge", "batches:merge", "join the shards of a batch")
    merge.add_argument("folders", type=Path, nargs="+", metavar="SHARD")
    merge.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")


def _add_task_commands(parser: argparse.ArgumentParser) -> None:
    command = _verbs(parser)

    new = command("new", "task_new:new", "make a task from a folder, a commit or a conversation with an agent")
    new.add_argument("folder", type=Path, metavar="FOLDER", help="the new task's folder, whose name is its id")
    new.add_argument("--from", dest="source", type=Path, metavar="DIR", help="the app's folder (default: the log's)")
    origin = new.add_mutually_exclusive_group()
    origin.add_argument("--commit", metavar="REV", help="its parent becomes the app, and the commit a sample")
    origin.add_argument("--log", type=Path, metavar="FILE", help="a Claude Code or Codex conversation")
    new.add_argument("--turn", type=at_least_one, metavar="N", help="the user's turn in it that becomes the request")
    new.add_argument("--request", metavar="TEXT", help="the request (default: the commit's message, or the turn)")
    new.add_argument("--track", choices=("re", "me"), default="re", help="(default: re)")
    new.add_argument("--model", help="provider:name of a model that drafts the request and criteria")
    new.add_argument("--max-cost", type=float, metavar="USD", help="cap on that model's cost (default: 1)")
    new.add_argument("--max-tokens", type=at_least_one, metavar="N", help="cap on its input plus output tokens")

    curate = command("curate", "task_curate:curate", "rank the requests in conversation logs as material for tasks")
    curate.add_argument("logs", type=Path, nargs="+", metavar="LOG", help="Claude Code or Codex logs, or folders")
    curate.add_argument("--top", type=at_least_one, default=20, metavar="N", help="how many to show (default: 20)")
    curate.add_argument("--dropped", action="store_true", help="also list what was dropped, and why")

    check = command("check", "task_check:check", "admit or refuse tasks")
    check.add_argument("tasks", nargs="+", metavar="TASK", help=_TASKS)
    _add_grading_flags(check)
    check.add_argument("--lint", action="store_true", help="only read the task, which needs no engine")
    check.add_argument("--repeats", type=at_least_one, default=2, metavar="N", help="runs of each probe (default: 2)")
    check.add_argument("--no-mutants", action="store_true", help="leave out the slowest part")
    check.add_argument("--at-once", type=at_least_one, default=1, metavar="N", help="tasks checked together")

    serve = command("serve", "task_trying:serve", "show a task's app as the judge sees it")
    serve.add_argument("--port", type=int, metavar="N", help="on this machine (default: the app's own, if free)")
    serve.add_argument("--page", metavar="PATH", help="the page to describe (default: the task's first)")
    serve.add_argument("--screenshot", type=Path, metavar="FILE", help="save the judge's view of it, and end")
    shell = command("shell", "task_trying:shell", "open a shell in a task's sandbox, as the agent finds it")
    shell.add_argument("--command", help="run this, and end")
    shell.add_argument("--save", type=Path, metavar="DIR", help="a new folder for the work, inputs and screenshots")
    for one in (serve, shell):
        one.add_argument("task", metavar="TASK", help=_TASK)
        state = one.add_mutually_exclusive_group()
        state.add_argument("--sample", metavar="NAME", help="with this sample laid over the app")
        state.add_argument("--workspace", type=Path, metavar="DIR", help="with this folder in place of the app's")

    schema = command("schema", "task_schema:schema", "print the JSON Schema of a task's file, for an editor")
    schema.add_argument("file", choices=("task", "criteria", "sample", "history", "test"))


def _add_import_commands(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_subparsers(dest="verb", metavar="FORMAT", title="formats", required=True)
    harbor = _command(formats, "harbor", "importing:harbor", "convert Harbor tasks, and name what does not carry over")
    harbor.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a task's folder, or a folder of them")
    vista = _command(formats, "vista", "importing_vista:vista", "make tasks of the VISTA data set")
    vista.add_argument("source", type=Path, metavar="SOURCE", help="a copy of its repository")
    vista.add_argument("--app", action="append", default=[], help="only this app, such as forum")
    vista.add_argument("--condition", action="append", choices=[f"c{n}" for n in range(5)], help="only this condition")
    canvas = _command(formats, "canvas", "canvas:bring_in", "make tasks of the CANVAS data set")
    canvas.add_argument("source", type=Path, metavar="SOURCE", help="the folder with replication_gt or modification_gt")
    for one in (harbor, vista, canvas):
        one.add_argument(
            "--out", type=Path, default=Path("imported"), metavar="DIR", help="where the tasks go (default: imported)"
        )


def _add_grading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--judge", help="provider:name, external, rehearsal, or none for probes alone")
    parser.add_argument("--adversary", help="provider:name, external or none (default: as --judge)")
    parser.add_argument("--max-judge-cost", type=float, metavar="USD", help="cap on a trial's judges (default: 5)")
    parser.add_argument("--max-judge-tokens", type=at_least_one, metavar="N", help="cap on their tokens")
    parser.add_argument("--seat", metavar="NAME", help="a name for the external judge's seat")
    parser.add_argument("--verifier", help="a bundled name or a folder (default: the task's)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the bundle goes (default: runs)")
    parser.add_argument(
        "--tries", type=at_least_one, metavar="N", help="tries, if the infrastructure fails (default: 3)"
    )
