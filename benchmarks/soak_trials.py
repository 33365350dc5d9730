"""The soak's tasks and jobs, and what the model will do in each trial, which fixes its score."""

import json
import math
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from orchestrator import locations
from tests.support.tasks import FIX, SOLVE, TEST, write, write_command_task, write_task

OWN = dict.fromkeys(("own-a", "own-b", "own-c", "own-d"), "builtin")
OUTSIDE = {"codex-a": "codex", "codex-b": "codex", "shell-a": "shell", "shell-b": "shell"}
"""Harnesses by system. Each system has a model of its own name, so a request tells whose it is."""
CANVAS = "canvas-player-progress"
USD_A_MILLION = {"input": 1, "output": 10, "cached": 1}
_DECK = ["pattern"] * 16 + ["command"] * 7
_FOR_OUTSIDE = ["command", "web", "command", "command", "command"]
_SLOW_TEST = TEST.replace("\n", "\nsleep 0.1\n", 1)
_CRITERIA = {
    "pattern": ("q1", "q2"),
    "command": ("reward",),
    "web": ("adds-two", "heading"),
    "canvas": ("ssim", "components"),
}
# It asks the model for a command, and runs it. The image has no curl.
_SHELL_AGENT = r"""bash -c 'a=${OPENAI_BASE_URL#http://}; a=${a%/v1}; t=$(grep -o "soak-[a-z]*-[0-9]*" $ORCHESTRATE_PROMPT_FILE)
b="{\"model\":\"$ORCHESTRATE_MODEL\",\"stream\":true,\"input\":\"$t\"}"; exec 3<>/dev/tcp/${a%:*}/${a#*:}
printf "POST /v1/responses HTTP/1.0\r\nauthorization: Bearer $OPENAI_API_KEY\r\n" >&3
printf "content-length: ${#b}\r\n\r\n%s" "$b" >&3
grep -o "RUN:[^:]*:" <&3 | tail -1 | cut -d: -f2 | base64 -d | sh'"""  # noqa: E501


@dataclass(frozen=True)
class Trial:
    id: str
    kind: str
    harness: str
    bundle: Path
    known: dict[str, int]
    """The value of each criterion."""

    @property
    def score(self) -> float:
        return sum(self.known.values()) / len(self.known)

    @property
    def command(self) -> str:
        """It pauses, so that a kill can land before the edit."""
        right, wrong = (SOLVE, "echo 41 > answer.txt") if self.kind == "command" else (FIX, FIX.replace("2", "3"))
        return f"sleep 0.1; {right if self.score == 1 else wrong}"


@dataclass(frozen=True)
class Batch:
    job: Path
    out: Path
    trials: list[Trial]

    @property
    def begun(self) -> int:
        return len(list((self.out / "trials").glob("*")))


def write_batches(folder: Path, out: Path, count: int, seed: int) -> tuple[Batch, Batch]:
    """A small one for the harnesses that take only some tracks, and a large one in which the tracks take turns."""
    chance, kinds = random.Random(seed), list[str]()
    tasks = math.ceil((count - len(_FOR_OUTSIDE) * len(OUTSIDE)) / len(OWN))
    while len(kinds) < tasks:
        # The rare tracks come at even steps, so that a short run has both and memory has warmed up within 100 trials.
        dealt = chance.sample(_DECK, len(_DECK))
        kinds += [*dealt[:2], "web", *dealt[2:6], "canvas", *dealt[6:]]
    return (
        _write_batch(folder / "outside.yaml", out, _FOR_OUTSIDE, OUTSIDE, 0, chance),
        _write_batch(folder / "own.yaml", out, kinds[:tasks], OWN, len(_FOR_OUTSIDE), chance),
    )


def _write_batch(
    job: Path, out: Path, kinds: list[str], harnesses: dict[str, str], first: int, chance: random.Random
) -> Batch:
    names = {f"soak-{kind}-{number}": kind for number, kind in enumerate(kinds, first)}
    batch = Batch(job, out / job.stem, [])
    for name, kind in names.items():
        _write_task(job.parent / "tasks" / name, kind)
        for system, harness in harnesses.items():
            # Any lesser design has a score that only the grader could tell.
            known = {one: int(kind == "canvas" or one == "heading" or chance.random() < 0.7) for one in _CRITERIA[kind]}
            trial = f"{name}+{system}+1"
            batch.trials.append(Trial(trial, kind, harness, batch.out / "trials" / trial, known))
    systems = [
        {"name": name, "harness": harness, "model": f"soak:{name}"}
        | ({"command": _SHELL_AGENT} if harness == "shell" else {})
        for name, harness in harnesses.items()
    ]
    pace = {"concurrency": 4, "tries": 12, "min_free_mb": 20, "budget_usd": 10_000}
    tasks, limits = [f"./tasks/{name}" for name in names], {"memory": 512, "disk": 100}
    job.write_text(json.dumps({"format": 1, "tasks": tasks, "systems": systems, "limits": limits, **pace}))
    return batch


def _write_task(folder: Path, kind: str) -> None:
    spec = {"id": folder.name, "request": f"Do {folder.name}."}
    if kind == "command":
        write_command_task(folder, {"Dockerfile": "FROM orchestrate/base\nVOLUME /data\n"}, test=_SLOW_TEST, **spec)
    elif kind == "web":
        write_task(folder, **spec)
    elif kind == "canvas":
        shutil.copytree(locations.find("task", CANVAS), folder)
        task = {"format": 1, "track": "canvas", "verifier": "../../plain", **spec}
        write(folder, {"task.yaml": json.dumps(task)})
        write(folder.parent.parent, {"plain/verifier.yaml": "{format: 1, name: plain, method: canvas, settings: {}}"})
    else:
        names = _CRITERIA[kind]
        truth = {"family": "cards", "position": "mid", "value": 80, "noise": False, "measured": 0.8}
        truth |= {"size": [64, 64], "target": [0, 0, 8, 8]}
        questions = [{"id": one, "pattern": "cards", "snippet": f"ask-{one}", "picture": "run.png"} for one in names]
        files: dict[str, dict[str, object]] = {
            "task.yaml": {"track": "pattern", **spec},
            "questions.json": {"questions": questions},
            "hidden/answers.json": {"answers": dict.fromkeys(names, truth)},
            "hidden/criteria.yaml": {"criteria": [{"id": one, "text": "It is at 80%."} for one in names]},
        }
        write(folder, {name: json.dumps({"format": 1, **content}) for name, content in files.items()})
        Image.new("RGB", (64, 64)).save(folder / "run.png")


def write_settings(folder: Path, address: str) -> None:
    provider = {
        "base_url": address,
        "protocols": ["openai-responses"],
        "prices": dict.fromkeys((*OWN, *OUTSIDE), USD_A_MILLION),
        "attempts": 3,
        "silence_seconds": 5,
    }
    (folder / "orchestrate.yaml").write_text(json.dumps({"format": 1, "providers": {"soak": provider}}))
