"""The Python API. These names keep working in every later release; see docs/python.md."""

from orchestrator.api.reading import Bundle, Task, load_task, read_bundle
from orchestrator.api.running import Batch, grade, run, run_batch
from orchestrator.bundle.records import Result
from orchestrator.errors import BadInput, Fault, OrchestrateError
from orchestrator.grading.plugins.contract import Criterion, Decision, Method, Step, probe_failure

__all__ = [
    "BadInput",
    "Batch",
    "Bundle",
    "Criterion",
    "Decision",
    "Fault",
    "Method",
    "OrchestrateError",
    "Result",
    "Step",
    "Task",
    "grade",
    "load_task",
    "probe_failure",
    "read_bundle",
    "run",
    "run_batch",
]
