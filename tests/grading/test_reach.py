import json
import random
import string

import pytest

from orchestrator.browser.coverage import Coverage, Function, Script
from orchestrator.grading.reach.lines import reach
from orchestrator.grading.reach.records import Reach
from orchestrator.grading.reach.sourcemap import SourceMap
from orchestrator.tree.diff import write_diff
from orchestrator.tree.entries import Changes

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
URL = "http://localhost:3000/assets/app.js"
SOURCE = """import { go } from './go';
interface Shape {
  size: number;
}
// A comment.
go('😀');
if (go.fast) {
  stop();
}
export const shaken = () => 1;
"""
BUILT = 'g("😀😀😀"),g.fast&&s()'
PLACES = [(0, 0, 0, 5, 0), (0, 2, 0, 5, 3), (0, 12, 0, 6, 4), (0, 20, 0, 7, 2)]


def vlq(number):
    value, text = abs(number) << 1 | (number < 0), ""
    while value > 31:
        text, value = text + DIGITS[value & 31 | 32], value >> 5
    return text + DIGITS[value]


def mappings(places):
    lines, last = [[] for _ in range(places[-1][0] + 1)], [0, 0, 0, 0]
    for line, *place in places:
        last[0] *= bool(lines[line])
        lines[line].append("".join(vlq(now - before) for now, before in zip(place, last, strict=True)))
        last = place
    return ";".join(map(",".join, lines))


def bundle(text=BUILT, ranges=((0, 23, 1), (18, 23, 0)), whole=True, **changes):
    fields = {"version": 3, "sources": ["../src/a.ts"], "sourcesContent": [SOURCE], "mappings": mappings(PLACES)}
    data = json.dumps(fields | changes).encode()
    return Script(URL, text, f"{URL}.map", data, [Function(ranges, True)], whole)


def reach_of(*scripts, files=None, gaps=()):
    files = files or {"src/a.ts": SOURCE}
    diff = "".join(
        f"diff --git a/{name} b/{name}\n+++ b/{name}\n@@ -0,0 +1,{len(lines)} @@\n+" + "\n+".join(lines) + "\n"
        for name, text in files.items()
        for lines in [text.split("\n")]
    )
    coverages = [Coverage([script], list(gaps)) for script in scripts]
    return reach(coverages, diff.encode(), lambda path: files[path].encode())


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"sources": ["webpack://shop/./src/a.ts?1f"]},
        {"sources": ["a.ts"], "sourceRoot": "/app/src"},
        {"sourcesContent": ["\ufeff" + SOURCE.replace("\n", "\r\n")]},
    ],
)
def test_minified_code_is_traced_to_its_lines(changes):
    found = reach_of(bundle(**changes))
    assert found.summary() == [
        "src/a.ts: 2 of 4 changed lines ran; not run: 8; unknown (the build dropped or merged it): 10"
    ]
    assert Reach.model_validate_json(found.model_dump_json()) == found


def test_a_line_ran_if_it_ran_in_any_visit():
    assert reach_of(bundle(), bundle(ranges=((0, 23, 1),))).files[0].ran == (6, 7, 8)


@pytest.mark.parametrize(
    "found",
    [
        lambda: reach_of(bundle(), gaps=["a worker was not watched"]),
        lambda: reach_of(bundle(), bundle(whole=False)),
        lambda: reach_of(bundle(), bundle(mappings=5)),
    ],
)
def test_lost_counts_leave_what_ran_but_nothing_missed(found):
    [file] = found().files
    assert (file.ran, file.not_run) == ((6, 7), ())


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"sourcesContent": [SOURCE + "\n"]}, "differs"),
        ({"sourcesContent": None}, "no sourcesContent"),
        ({"sections": []}, "index map"),
        ({"mappings": "AAKA,!"}, "malformed"),
        ({"mappings": "," * 3_000_001}, "too large"),
        ({"mappings": ";;AAKA"}, "does not fit"),
        ({"sources": ["../lib/a.ts"]}, "another's"),
        ({"sources": ["../node_modules/x/src/a.ts"]}, "another's"),
    ],
)
def test_what_cannot_be_mapped_is_unknown(changes, reason):
    [file] = reach_of(bundle(**changes)).files
    [unknown] = file.unknown
    assert (file.ran, file.not_run, unknown.lines) == ((), (), (6, 7, 8, 10))
    assert reason in unknown.reason


def test_a_copy_gets_no_credit_for_its_original():
    files = {"src/a.ts": SOURCE, "lib/a.ts": SOURCE}
    assert [file.ran for file in reach_of(bundle(), files=files).files] == [(6, 7), ()]
    inline = Script("http://localhost:3000/", "go()", functions=[Function(((0, 4, 1),), True)], whole=True)
    files = dict.fromkeys(["public/index.html", "about/index.html"], "<script>go()</script>")
    assert [file.ran for file in reach_of(inline, files=files).files] == [(1,), ()]


def test_keyword_that_ran_keeps_its_line_from_being_called_missed():
    source = "return () => stop();"
    places = mappings([(0, 0, 0, 0, 0), (0, 10, 0, 0, 13)])
    script = bundle("return()=>s()", ((0, 13, 1), (6, 13, 0)), sourcesContent=[source], mappings=places)
    [file] = reach_of(script, files={"src/a.ts": source}).files
    assert (file.ran, file.not_run) == ((), ())


def test_changed_lines_are_read_from_a_real_diff(tmp_path, blobs):
    names = ["a b.css", 'é"\t.css']
    old, new = b"1\n2\n3\n4\n5\n6\n7\n8\n9\n10", b"1\n++ b/x\n3\n4\n5\n6\n7\n8\n9\n10\n11"
    before, after = ({name: blobs.add(text, 0o644) for name in names} for text in (old, new))
    write_diff(tmp_path / "diff", before, Changes(written=after, deleted=()), blobs)
    diff = (tmp_path / "diff").read_bytes()
    found = reach([], diff, dict.fromkeys(names, new).get)
    assert {file.path: file.unknown[0].lines for file in found.files} == dict.fromkeys(names, (2, 10, 11))
    assert "incomplete" in reach([], diff[:-9] + b"\n[orchestrate: 9 bytes cut]\n", lambda _: new).summary()[-1]


@pytest.mark.parametrize("seed", range(5))
def test_any_places_survive_encoding(seed):
    pick = random.Random(seed).randrange
    places = sorted((pick(9), pick(10**6), pick(3), pick(10**4), pick(200)) for _ in range(300))
    data = json.dumps({"version": 3, "sources": ["a", "b", "c"], "mappings": mappings(places)}).encode()
    assert list(SourceMap.parse(data, URL).segments({0, 2})) == [place for place in places if place[2] != 1]


@pytest.mark.parametrize("seed", range(5))
def test_no_map_source_or_diff_raises_or_lists_a_line_twice(seed):
    chance = random.Random(seed)
    pieces = [
        *"{}()'\"`/\\\n\n\n\r;😀\u2028\ufeff",
        "/*",
        "*/",
        "//",
        "try {",
        "} catch {",
        "type A =",
        "import ",
        "go",
        "<script>",
        "</script>",
    ]
    junk = [None, 3, "", "[", [], [None], [[]], {}, ["http://["], ["\ud800"]]
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=30))
        places = sorted((0, chance.randrange(24), 0, chance.randrange(8), chance.randrange(9)) for _ in range(9))
        changes = {"sourcesContent": [text], "mappings": mappings(places)}
        spoilt = chance.choice(["sources", "sourceRoot", "sourcesContent", "mappings", "file", "names"])
        built = bundle(**changes | {spoilt: chance.choice([*junk, "".join(chance.choices(DIGITS + ",;", k=9))])})
        size = len(text.encode("utf-16-le")) // 2
        plain = Script(
            "http://localhost:3000/b.js", text, "", None, [Function(((0, size, 1), (3, 9, 0)), True)], True, [(1, 1)]
        )
        found = reach_of(built, plain, files={"src/a.ts": text, "b.js": text, "c.html": text})
        for file in found.files:
            lines = [*file.ran, *file.not_run, *(line for one in file.unknown for line in one.lines)]
            assert len(lines) == len(set(lines))
        parts = [
            b"diff --git ",
            b'+++ "b/\\777\\',
            b"+++ b/a.js",
            b"@@ -0 +0,2 @@",
            b"@@ -1 +1 @@",
            b"+",
            b"+go",
            b"+\xff",
            b" ",
            b"",
        ]
        reach([], b"\n".join(chance.choices(parts, k=20)), lambda _: b"go\n").model_dump_json()
