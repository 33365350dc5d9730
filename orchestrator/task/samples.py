"""Samples: submissions with known verdicts, which test the grader and feed rehearsals."""

from dataclasses import dataclass

from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, Name, PathText, digest, is_there, read_yaml
from orchestrator.task.folder import Task
from orchestrator.tree.entries import Tree
from orchestrator.tree.folders import Files


class SampleSpec(Model):
    format: Format = 1
    fails: tuple[str, ...] = ()
    flaw: str | None = None
    kind: Name | None = None
    """Of the flaw, such as stub. `calibrate` groups by it."""
    deletes: tuple[PathText, ...] = ()
    then: str | None = None
    """A command with which a rehearsal's agent tries its work."""


@dataclass(frozen=True)
class Sample:
    name: str
    spec: SampleSpec
    files: Files

    @property
    def digest(self) -> str:
        return digest([self.files.digest, self.spec.deletes])


def load_samples(task: Task) -> dict[str, Sample]:
    samples = {}
    known = dict.fromkeys([*(criterion.id for criterion in task.criteria), *task.ungraded])
    for folder in sorted((task.folder / "hidden" / "samples").glob("*/")):
        if folder.name.startswith((".", "__MACOSX")):
            continue
        path = folder / "sample.yaml"
        spec = read_yaml(path, SampleSpec) if is_there(path) else SampleSpec()
        if unknown := [name for name in spec.fails if name not in known]:
            raise BadInput(f'{path}: fails: there is no criterion "{unknown[0]}". Use one of: {", ".join(known)}.')
        blobs = task.visible.blobs
        tree: Tree = Files.of(folder / "files", blobs).tree if (folder / "files").is_dir() else {}
        samples[folder.name] = Sample(folder.name, spec, Files(tree, blobs))
    return samples


def choose_sample(task: Task, name: str | None) -> Sample:
    """The named sample, or else the first correct one."""
    samples = load_samples(task)
    if name:
        if name not in samples:
            raise BadInput(f'Task {task.spec.id} has no sample "{name}". It has: {", ".join(samples) or "none"}.')
        return samples[name]
    for sample in samples.values():
        if not sample.spec.fails:
            return sample
    raise BadInput(
        f"Task {task.spec.id} has no correct sample under hidden/samples/, so it cannot be rehearsed. "
        "Name a model with --model, or add a sample."
    )
