"""`verify`, `keygen`, `sign` and `export`."""

from argparse import Namespace
from pathlib import Path

from orchestrator.bundle.folder import write_whole
from orchestrator.cli.terminal import Terminal, safe
from orchestrator.collection import exporting, signing
from orchestrator.collection.archive import zip_in
from orchestrator.collection.checking import Checked, check
from orchestrator.collection.finding import Collection, gather, signature_file
from orchestrator.collection.reviews import Reviews
from orchestrator.errors import BadInput
from orchestrator.report.sheets import several
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.tracks import CATALOGUE

_LISTED = 40


def verify(arguments: Namespace, terminal: Terminal) -> bool:
    key = signing.read_public_key(arguments.key) if arguments.key else None
    # What an earlier command unpacked may have been changed since.
    with scratch_folder() as scratch:
        collection = gather([arguments.path], scratch)
        checked = check(collection, CATALOGUE.methods, key)
    trials, count = collection.trials, len(collection.trials) + len(collection.damaged)
    is_one = count == 1 and not collection.batches
    own = {*collection.damaged, *(one.name for one in trials)} if is_one else set()
    problems = [what if where in own else f"{where}: {what}" for where, what in checked.problems]
    problems += [f"{name}: planned, and has no result" for name in checked.missing]
    result = trials[0].result if is_one and checked.is_ok else None
    if terminal.as_json:
        found = {"status": result and result.status, "score": result and result.score} if is_one else {}
        origin = key.keyid if key and checked.is_ok else None
        terminal.json(
            {"bundle" if is_one else "path": str(arguments.path), "ok": checked.is_ok, "bundles": count, **found}
            | {"signed_by": origin, "withheld": checked.withheld, "notes": checked.notes, "problems": problems}
        )
        return checked.is_ok
    if checked.is_ok:
        what, outcome = f"In {several(count, 'bundle')} every hash matches", "each score"
        if result:
            what = "Every hash matches"
            outcome = f"its status, {result.status}," if result.score is None else f"the score {result.score:.2f}"
        basis = "its verdicts" if checked.withheld else "the evidence"
        planned = " Each batch has exactly the trials that it planned." * bool(collection.batches)
        planned = " But see the notes below." if checked.notes else planned
        terminal.line(safe("Verified.", "bold green"), f" {what}, and {outcome} follows from {basis}.{planned}")
        _say_origin(terminal, collection, checked, key.keyid if key else None)
    else:
        terminal.line(safe(f"{arguments.path} does not verify:", "bold red"))
        for problem in problems[:_LISTED] + [f"and {len(problems) - _LISTED:,} more"] * (len(problems) > _LISTED):
            terminal.line(f"  {problem}")
        if checked.missing:
            terminal.line("A trial with no result was either never run, as when a budget ends, or is being withheld.")
    for note in checked.notes:
        terminal.line(safe(note, "yellow"))
    return checked.is_ok


def _say_origin(terminal: Terminal, collection: Collection, checked: Checked, signer: str | None) -> None:
    if checked.withheld:
        withheld = several(checked.withheld, "file")
        terminal.line(
            safe(f"This is a public copy: {withheld} of evidence and criteria are withheld, unchecked.", "yellow")
        )
    if signer:
        terminal.line(f"It is what the key {signer[:16]} signed. Reviews are not signed.")
    else:
        hint = " It is signed: pass --key to check that." * bool(collection.signatures)
        terminal.line(f"This shows only that it is consistent, not who made it.{hint}")


def checked_for(path: Path, purpose: str, terminal: Terminal) -> Collection:
    checked = check(collection := gather([path]), CATALOGUE.methods)
    if checked.problems:
        where, what = checked.problems[0]
        raise BadInput(f"{path} does not verify, so it cannot be {purpose}. {where}: {what.rstrip('.')}. Restore it.")
    absent = [f"There is no result for {several(len(checked.missing), 'planned trial')}, which verify will report."]
    for note in absent * bool(checked.missing) + checked.notes:
        terminal.say(note)
    return collection


def keygen(arguments: Namespace, terminal: Terminal) -> bool:
    public = signing.new_key(arguments.file)
    name = signing.read_public_key(public).keyid
    if terminal.as_json:
        terminal.json({"private": str(arguments.file), "public": str(public), "key": name})
    else:
        terminal.line(f"Made the key {name[:16]}. Keep {arguments.file} secret, and publish {public}.")
    return True


def sign(arguments: Namespace, terminal: Terminal) -> bool:
    signer = signing.read_signer(arguments.key)
    if zip_in(arguments.path):
        raise BadInput(f"{arguments.path} is a zip. To make a signed one, use export with --key.")
    collection = checked_for(arguments.path, "signed", terminal)
    file = signature_file(collection.sources[0].root)
    write_whole(file, signing.signed(collection, exporting.top_of(collection), signer))
    if terminal.as_json:
        terminal.json({"signature": str(file), "bundles": len(collection.trials), "key": signer.public_key.keyid})
    else:
        terminal.line(f"Signed {several(len(collection.trials), 'bundle')} in {file}.")
    return True


def export(arguments: Namespace, terminal: Terminal) -> bool:
    path, signer = arguments.path, signing.read_signer(arguments.key) if arguments.key else None
    name = path.resolve().name.removesuffix(".zip") + "-public" * arguments.public
    if (out := arguments.out or Path(f"{name}.zip")).exists():
        raise BadInput(f"{out} exists. Remove it, or name another file with --out.")
    collection = checked_for(path, "exported", terminal)
    signature = signing.signed(collection, exporting.top_of(collection), signer) if signer else None
    if collection.signatures and not signature and not signing.is_up_to_date(collection):
        raise BadInput(f"{path} has changed since it was signed. Sign it again, or pass --key.")
    exporting.export(collection, Reviews(collection.reviews), out, arguments.public, signature)
    is_signed, count = bool(signature or collection.signatures), len(collection.trials)
    is_public = arguments.public or all(one.is_public for one in collection.trials)
    if terminal.as_json:
        terminal.json({"zip": str(out.resolve()), "bundles": count, "public": is_public, "signed": is_signed})
        return True
    size = f"{out.stat().st_size / 2**20:,.1f} MB"
    terminal.line(f"Wrote {several(count, 'bundle')} to {out} ({size}, {'not ' * (not is_signed)}signed).")
    if not is_public:
        terminal.line("It holds the hidden criteria. To publish it, use --public.")
    return True
