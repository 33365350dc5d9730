"""Time and memory of the main job, warm, as a user runs it: a new process each time.

.venv/bin/python benchmarks/main_job.py [--runs 5] [--judge rehearsal]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).parent / "orchestrate")
LAUNCHER = str(Path(__file__).resolve().parent.parent / "orchestrate")


def measure(*command: str) -> tuple[float, float, bytes]:
    """Seconds from start to exit, the process's peak memory in MB as the kernel counts it, and its output."""
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.monotonic() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output


def main_job(judge: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        arguments = ("run", "--harness", "codex", "--task", "re-042", "--model", "rehearsal", "--judge", judge)
        seconds, megabytes, output = measure(COMMAND, *arguments, "--out", out, "--json")
    result = json.loads(output)
    if not result["solved"]:
        sys.exit("The rehearsal did not solve re-042, so its time means nothing.")
    return {
        "re-042, whole command (s)": seconds,
        "re-042, outside agent and build (s)": seconds - result["seconds"]["agent"] - result["seconds"]["build"],
        "host process (MB)": megabytes,
        "browser container (MB)": result["peak_mb"].get("browser", float("nan")),
        "orchestrate --help (s)": measure(COMMAND, "--help")[0],
        "./orchestrate --help (s)": measure(LAUNCHER, "--help")[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--judge", choices=("none", "rehearsal"), default="none")
    arguments = parser.parse_args()
    main_job(arguments.judge)
    runs = [main_job(arguments.judge) for _ in range(arguments.runs)]
    print(f"{len(runs)} runs after one to warm up, {os.cpu_count()} cores")
    print(f"{'':<38}{'median':>8}{'least':>8}{'most':>8}")
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(f"{name:<38}{statistics.median(values):8.2f}{min(values):8.2f}{max(values):8.2f}")


if __name__ == "__main__":
    main()
