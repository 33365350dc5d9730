"""The time and memory that `orchestrate trajectory` takes for very long logs, with every call different."""

import argparse
import json
import tempfile
from pathlib import Path

from main_job import COMMAND, measure

OUTPUT_BYTES = {"short outputs": 500, "long outputs": 50_000, "outputs of 7 MB": 7_000_000}


def write_log(path: Path, megabytes: int, output_bytes: int) -> int:
    output, calls = ("a line of the output\n" * (output_bytes // 22)), 0
    with path.open("w") as file:
        print(json.dumps({"type": "thread.started"}), file=file)
        while file.tell() < megabytes << 20:
            calls += 1
            item = {"id": f"item_{calls}", "type": "command_execution", "command": f"bash -lc 'grep -n {calls} a.ts'"}
            print(json.dumps({"type": "item.started", "item": item}), file=file)
            print(json.dumps({"type": "item.completed", "item": item | {"aggregated_output": output}}), file=file)
        print(json.dumps({"type": "turn.completed"}), file=file)
    return calls


def main(megabytes: int) -> None:
    for name, output_bytes in OUTPUT_BYTES.items():
        with tempfile.TemporaryDirectory() as folder:
            calls = write_log(log := Path(folder, "log.jsonl"), megabytes, output_bytes)
            seconds, peak, output = measure(COMMAND, "trajectory", str(log), "--json", "--atif", f"{log}.json")
            told = json.loads(output)
            assert (told["tool_calls"], told["warnings"]) == (calls, [])
            print(f"{megabytes} MB, {name}: {calls:,} calls in {seconds:.0f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    main(parser.parse_args().megabytes)
