"""A command task's test: hidden/tests/, and its settings in hidden/test.yaml."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from orchestrator.errors import BadInput
from orchestrator.formats import Format, Model, decode_text, digest, is_there, parse_yaml
from orchestrator.task.folder import Task
from orchestrator.tree.folders import Files

TESTS, LOGS, SOLUTION = RESERVED = "/tests", "/logs", "/solution"
"""Where scripts that were written for Harbor expect things."""
SCRIPT = "test.sh"
_FOLDER, _SETTINGS = "hidden/tests/", "hidden/test.yaml"

_Variable = Annotated[str, Field(pattern=r"^[^=\x00]+$")]
_Value = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class TestSpec(Model):
    format: Format = 1
    seconds: float = Field(600, gt=0)
    env: dict[_Variable, _Value] = Field(default_factory=dict)


@dataclass(frozen=True)
class Test:
    spec: TestSpec
    files: Files

    @property
    def digest(self) -> str:
        return digest([self.files.digest, self.spec.model_dump()])


def load_test(task: Task) -> Test:
    hidden, spec = task.hidden, TestSpec()
    tree = {path.removeprefix(_FOLDER): entry for path, entry in hidden.tree.items() if path.startswith(_FOLDER)}
    if SCRIPT not in tree or tree[SCRIPT].kind != "file":
        raise BadInput(
            f"{task.folder / _FOLDER / SCRIPT}: there is no such file. "
            f"Add a script that writes a number to {LOGS}/verifier/reward.txt."
        )
    tree[SCRIPT] = tree[SCRIPT].model_copy(update={"mode": 0o755})
    if is_there(where := task.folder / _SETTINGS):
        spec = parse_yaml(decode_text(task.file(_SETTINGS), where), TestSpec, where)
    return Test(spec, Files(tree, hidden.blobs))
