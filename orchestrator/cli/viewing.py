"""`view`."""

import asyncio
import contextlib
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from orchestrator.cli.interrupts import run_until_interrupted
from orchestrator.cli.reporting import study_of
from orchestrator.cli.sharing import checked_for
from orchestrator.cli.terminal import Terminal
from orchestrator.collection.archive import unzipped
from orchestrator.collection.exporting import export
from orchestrator.collection.reviews import Reviews
from orchestrator.report.sheets import several
from orchestrator.sandbox.scratch import scratch_folder
from orchestrator.tracks import CATALOGUE
from orchestrator.viewer.server import serving
from orchestrator.viewer.site import Site
from orchestrator.viewer.writing import check_destination, write_site


def view(arguments: Namespace, terminal: Terminal) -> bool:
    if folder := arguments.export:
        check_destination(folder)
    with _public(arguments, terminal) if arguments.public else contextlib.nullcontext(arguments.paths) as paths:
        site = Site(study_of(paths, arguments), CATALOGUE.methods, is_served=not folder)
        if not folder:
            with contextlib.suppress(KeyboardInterrupt):
                run_until_interrupted(_serve(site, arguments.port, terminal), terminal)
            return True
        write_site(site, folder)
    if terminal.as_json:
        terminal.json({"folder": str(folder.resolve()), "trials": len(site.trials), "public": arguments.public})
    else:
        terminal.line(f"Wrote the pages of {several(len(site.trials), 'trial')}. Open {folder / site.home}")
        if not all(trial.is_public for trial in site.trials.values()):
            terminal.line("They hold the hidden criteria. To publish them, use --public.")
    return True


@contextlib.contextmanager
def _public(arguments: Namespace, terminal: Terminal) -> Iterator[list[Path]]:
    """Public pages are made from public exports, so that nothing else can reach them."""
    with scratch_folder() as scratch:
        folders = []
        for number, path in enumerate(arguments.paths, 1):
            collection, file = checked_for(path, "published", terminal), scratch / f"{number}.zip"
            export(collection, Reviews([*collection.reviews, *(arguments.reviews or ())]), file, True, None)
            folders.append(unzipped(file, Path(scratch)))
        arguments.reviews = None
        yield folders


async def _serve(site: Site, port: int, terminal: Terminal) -> None:
    async with serving(site, port) as address:
        if terminal.as_json:
            terminal.json({"url": address})
        else:
            terminal.line(f"{several(len(site.trials), 'trial')}, until Ctrl-C, at\n{address}")
        sys.stdout.flush()
        await asyncio.Event().wait()
