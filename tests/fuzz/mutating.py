"""Seeded damage to values and bytes. ORCHESTRATE_FUZZ=50 runs fifty times as many rounds."""

import contextlib
import copy
import os
import random
import resource
import subprocess
import sys

import pytest

from tests.support.watching import Ran

ODD = [
    *(None, True, False, 0, -1, 2, 0.5, 2**31, 2**64, 10**400, 0.0, 1e308, -1e308, float("nan")),
    *("", " ", "x", "-1", "1e999", "\0", "\ud800", "é\u202e\x1b[0m", "../..", "/", "a/b", "9" * 400, "x" * 5000, "\n"),
    *([], [None], [[]], [{}], ["x", "x"], [1, 2, 3, 4], {}, {"": None}, {"x": {"y": []}}, {"\ud800": "x"}),
]
SIGNS = [
    b"\0",
    b"\xff",
    b"\r",
    b"\n",
    b"\n\n",
    b'"',
    b"'",
    b"\\",
    b"{",
    b"}",
    b"[",
    b"$",
    b"\xef\xbb\xbf",
    b"\t",
    b": ",
]


def rounds(usual):
    """Each has dice of its own. A failure prints its seed."""
    for seed in range(usual * int(os.environ.get("ORCHESTRATE_FUZZ", 1))):
        try:
            yield random.Random(seed)
        except GeneratorExit:
            print(f"The round's seed was {seed}.")
            raise


def places(value):
    """Each container, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoilt(value, dice, odd=ODD, times=1):
    """A copy with a part replaced, removed, wrapped, or taken from elsewhere in it."""
    top = [copy.deepcopy(value)]
    for _ in range(times):
        every = list(places(top))
        (holder, key), (other, its_key), roll = dice.choice(every), dice.choice(every), dice.random()
        if roll < 0.15 and holder is not top:
            del holder[key]
        else:
            # One of the same type gets past validation, to the code behind it.
            alike = [one for one in odd if type(one) is type(holder[key]) or roll > 0.8] or odd
            new = other[its_key] if roll < 0.25 else [holder[key]] if roll < 0.28 else dice.choice(alike)
            holder[key] = copy.deepcopy(new)
    return top[0]


def damaged(data, dice, signs=SIGNS):
    """Never the same bytes."""
    start = dice.randrange(len(data) + 1)
    end = min(len(data), start + dice.choice([0, 1, 1, 4, 40]))
    middle = dice.choice([b"", dice.randbytes(max(1, end - start)), dice.choice(signs), data[start:end] * 2])
    changed = data[:start] + middle + data[end:] * (dice.random() < 0.9)
    return changed if changed != data else damaged(data, dice, signs)


def pieces(data, dice):
    largest, at = dice.choice([1, 3, 20, 5000]), 0
    while at < len(data):
        yield data[at : (at := at + dice.randint(1, largest))]


def confined(*arguments, seconds=20, megabytes=600, **options):
    """Python in a process that is killed past this much processor time, and is given no more memory."""

    def confine():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    words = [sys.executable, *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, preexec_fn=confine, check=False, **options)
    if done.returncode < 0 or "Traceback" in done.stderr:
        pytest.fail(f"It ended with {done.returncode}: {done.stderr[-2000:]}")
    return Ran(done.returncode, done.stdout, done.stderr)
