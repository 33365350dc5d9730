"""`verify` for a whole collection: each bundle, each batch's plan, and the signatures."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from securesystemslib.signer import SSlibKey

from orchestrator.batch.ledger import Entry, Ledger, entry_of
from orchestrator.bundle.manifest import differences, hashes
from orchestrator.collection import planned, signing
from orchestrator.collection.finding import SIGNATURE, Batch, Collection, Sealed
from orchestrator.collection.public import Public
from orchestrator.errors import BadInput
from orchestrator.grading.method import Methods
from orchestrator.trial.verify import verify

_NAMED = 5
# What every line of a ledger has had. An older one lacks whatever a later release adds.
_LEDGER_FACTS = "trial state created cause flags score solved has_submission unknown_calls"
_LEDGER_SUMS = "agent_usd judges_usd discarded_usd estimated_usd"
_EXTRA = "it lies in a batch's folder, and is none of its trials"


@dataclass
class Checked:
    problems: list[tuple[str, str]] = field(default_factory=list)
    """Where, and what."""
    missing: list[str] = field(default_factory=list)
    """Planned trials that have no result."""
    notes: list[str] = field(default_factory=list)
    withheld: int = 0

    @property
    def is_ok(self) -> bool:
        return not (self.problems or self.missing)


def problems_of(trial: Sealed, methods: Methods) -> list[str]:
    if not trial.is_public:
        return verify(trial.bundle, methods)
    found = hashes(bundle := trial.bundle)
    del found[bundle.public.name]
    return differences(bundle.read(bundle.public, Public).files, found)


def check(collection: Collection, methods: Methods, key: SSlibKey | None = None) -> Checked:
    checked = Checked(list(collection.damaged.items()))
    for trial in collection.trials:
        checked.problems += [(trial.name, problem) for problem in problems_of(trial, methods)]
        checked.withheld += trial.bundle.read(trial.bundle.public, Public).withheld if trial.is_public else 0
    for batch in collection.batches:
        present = planned.members(batch, collection.trials)
        checked.problems += _against_the_plan(batch, present)
        absent = (posixpath.normpath(f"{batch.name}/trials/{name}") for name in planned.missing(batch, present))
        checked.missing += [name for name in absent if name not in collection.damaged]
        checked.notes += planned.history(batch, present)
        checked.problems += [(one.name, _EXTRA) for one in planned.extras(batch, present, collection.trials)]
    checked.notes += planned.unplanned(collection)
    if unfinished := collection.unfinished:
        checked.notes.append(f"{len(unfinished)} trials are not sealed, and were not checked, such as {unfinished[0]}.")
    checked.notes += [f"{name} is a link, and was not followed." for name in collection.links[:_NAMED]]
    checked.problems += _against_signatures(collection, key) if key else ()
    return checked


def _against_the_plan(batch: Batch, present: dict[str, Sealed]) -> Iterator[tuple[str, str]]:
    runs = Counter(trial.result.run for trial in present.values())
    for name, trial in present.items():
        found = planned.departures(name, trial.result, batch.lock)
        found = found or ["another trial of the batch is the same run"] * (runs[trial.result.run] > 1)
        yield from ((trial.name, problem) for problem in found)
    try:
        whole = {name: trial for name, trial in present.items() if not trial.is_public}
        entries = Ledger(batch.folder, writes=False).entries if whole else {}
        for name in whole.keys() & entries.keys():
            if not _says_the_same(entries[name], entry_of(whole[name].bundle)):
                yield batch.name, f"ledger.jsonl: its line for {name} differs from the bundle, so one was altered"
    except BadInput as error:
        yield batch.name, f"ledger.jsonl: not checked. {error}"


def _says_the_same(line: Entry, due: Entry) -> bool:
    """Python 3.11 and 3.12 add up the same dollars to different last digits."""
    return all(getattr(line, name) == getattr(due, name) for name in _LEDGER_FACTS.split()) and all(
        math.isclose(getattr(line, name), getattr(due, name)) for name in _LEDGER_SUMS.split()
    )


def _against_signatures(collection: Collection, key: SSlibKey) -> Iterator[tuple[str, str]]:
    source = collection.sources[0]
    # One trial of a signed folder can be checked by itself. Any larger part could be a selection.
    outer = [folder / SIGNATURE for folder in source.root.resolve().parents[:2] if (folder / SIGNATURE).is_file()]
    try:
        own, above = ([signing.vouched_by(path, key) for path in paths] for paths in (collection.signatures, outer))
    except BadInput as error:
        yield str(source.given), str(error)
        return
    if len(collection.trials) > 1 or collection.batches:
        own, above = [*own, *above], []
    if not any([*own, *above]):
        why = "its signature is another key's, or was tampered with" if own or above else "it is not signed"
        yield str(source.given), why
        return
    vouched = {one for subjects in (*own, *above) for one in (subjects or {}).values()}
    found: dict[str, Path] = {trial.name: signing.seal_of(trial) for trial in collection.trials}
    found |= {source.name_of(path): path for path in signing.plans_in(collection)}
    present = {name: signing.hash_of(path) for name, path in found.items()}
    yield from ((name, "it is not what was signed") for name, one in present.items() if one not in vouched)
    forms = defaultdict[tuple[int, str], set[str]](set)
    for index, subjects in enumerate(own):
        for name, one in (subjects or {}).items():
            forms[index, name.removesuffix("/manifest.json").removesuffix("/public.json")].add(one)
    here = set(present.values())
    yield from (
        (name, "it was signed, and is not here as it was") for (_, name), some in forms.items() if not some & here
    )
