"""What is stored about reach, and its summary."""

from collections.abc import Sequence
from itertools import groupby

from orchestrator.formats import Model

MAX_SUMMARY_LINES = 40
_MAX_SPANS = 12


class Unknown(Model):
    reason: str
    lines: tuple[int, ...]


class FileReach(Model):
    """Added or changed lines, counted from 1. A line with no code is in none of the lists."""

    path: str
    ran: tuple[int, ...] = ()
    partly: tuple[int, ...] = ()
    """Those of `ran` that also hold code not seen to run, such as a branch or a handler."""
    not_run: tuple[int, ...] = ()
    unknown: tuple[Unknown, ...] = ()

    def summary(self) -> str:
        path = "".join(letter if letter.isprintable() else "?" for letter in self.path[-150:])
        total = len(self.ran) + len(self.not_run) + sum(len(one.lines) for one in self.unknown)
        lines = f"{total} changed line{'s' * (total != 1)}"
        if not (self.ran or self.not_run):
            return f"{path}: unknown for {lines} ({'; '.join(one.reason for one in self.unknown)})"
        listed = [("only in part", self.partly), ("not run", self.not_run)]
        listed += [(f"unknown ({one.reason})", one.lines) for one in self.unknown]
        details = "".join(f"; {label}: {_spans(numbers)}" for label, numbers in listed if numbers)
        return f"{path}: {len(self.ran)} of {lines} ran{details}"


class Reach(Model):
    files: tuple[FileReach, ...] = ()
    whole_diff: bool = True

    def summary(self) -> list[str]:
        """A line for each file with changed code, those with lines that did not run first."""
        files = [file for file in self.files if file.ran or file.not_run or file.unknown]
        files.sort(key=lambda file: (not file.not_run, not file.ran))
        lines = [file.summary() for file in files[:MAX_SUMMARY_LINES]]
        if len(files) > MAX_SUMMARY_LINES:
            lines.append(f"and {len(files) - MAX_SUMMARY_LINES} more files")
        return lines if self.whole_diff else [*lines, "The diff is incomplete, so other changes are unknown."]


def _spans(numbers: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda one: one[1] - one[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MAX_SPANS]]
    more = sum(map(len, runs[_MAX_SPANS:]))
    return ", ".join(spans) + (f" and {more} more" if more else "")
