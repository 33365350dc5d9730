"""When an agent must be stopped, and how its ending is to be read. No exit code is taken on trust."""

import time
from dataclasses import dataclass, field

from orchestrator.bundle.records import Stopped
from orchestrator.errors import Fault
from orchestrator.gateway.meter import Meter
from orchestrator.harness.output import Output
from orchestrator.harness.spec import HarnessSpec
from orchestrator.sandbox.container import Usage
from orchestrator.task.spec import Limits

# After its last event a harness gets this long to exit by itself.
GRACE_SECONDS = 3
_SLOW_REPLY_SECONDS = 3

Ending = tuple[Stopped, str | None]


@dataclass
class Watch:
    spec: HarnessSpec
    limits: Limits
    output: Output
    meter: Meter | None
    began: float = field(default_factory=time.monotonic)

    @property
    def waited(self) -> float:
        return self.meter.waited if self.meter else 0

    @property
    def agent_seconds(self) -> float:
        return max(0, (self.output.ended_at or time.monotonic()) - self.began - self.waited)

    @property
    def _has_resumed(self) -> bool:
        """Some harnesses go on after their last event: after a summary, or when a background task reports."""
        if not (self.meter and self.output.ended_at):
            return False
        # The call that led to the event may be settled a moment after it.
        return max(self.meter.last_request, self.meter.last_activity - GRACE_SECONDS / 2) > self.output.ended_at

    def reason_to_stop(self) -> Ending | None:
        """Raises a fault where the reason is not the agent's."""
        now, meter, output = time.monotonic(), self.meter, self.output
        if output.failure:
            raise output.failure
        if meter and meter.given_up and meter.fault:
            raise meter.fault
        if meter and meter.exhausted:
            return meter.exhausted.stopped, meter.exhausted.detail
        if output.size > self.limits.output << 20:
            return "limit", f"it printed more than {self.limits.output} MB"
        if self._has_resumed:
            output.ended_at = 0
        if output.ended_at and self.agent_seconds <= self.limits.agent_seconds:
            return self.after_exit(0, None) if now - output.ended_at > GRACE_SECONDS else None
        if self.agent_seconds > self.limits.agent_seconds:
            if (
                meter
                and meter.in_flight
                and now - meter.last_activity > max(_SLOW_REPLY_SECONDS, self.limits.agent_seconds / 2)
            ):
                raise Fault("provider", "The provider was silent for most of the agent's time.", temporary=True)
            return "timeout", f"it used its {self.limits.agent_seconds:g} s"
        if not meter or not self.spec.needs_model:
            return None
        if not meter.received and now - self.began > self.spec.startup_seconds:
            raise self._did_not_start(f"called no model in its first {self.spec.startup_seconds:g} s")
        if now - max(output.last_activity, meter.last_activity) > self.limits.idle_seconds and not meter.is_waiting:
            if meter.in_flight:
                raise Fault("provider", f"The provider was silent for {self.limits.idle_seconds:g} s.", temporary=True)
            return "stalled", f"it did nothing for {self.limits.idle_seconds:g} s"
        return None

    def after_exit(self, code: int, usage: Usage | None) -> Ending:
        meter, needs_model = self.meter, self.spec.needs_model
        if meter and meter.exhausted:
            return meter.exhausted.stopped, meter.exhausted.detail
        if meter and needs_model and not meter.forwarded and (code or not meter.received):
            raise self._did_not_start(f"exited with status {code} before it reached the model")
        if code and usage and usage.oom_kills:
            return "memory", f"it used more than {self.limits.memory} MB"
        if code and usage and usage.fork_denied:
            return "limit", f"it reached its limit of {self.limits.processes} processes"
        if code:
            return "crashed", f"it exited with status {code}"
        if self.spec.events and self.output.ending != "finished":
            return "crashed", "it reported a failure" if self.output.ending else "it exited without its last event"
        # The harness can have the last event of a reply a moment before the gateway has settled the call.
        if meter and needs_model and not (meter.completed or meter.in_flight):
            return "crashed", "none of its model calls succeeded"
        return "finished", None

    def blame_provider(self) -> None:
        """Whatever the harness says of itself, work that the provider cut short is not graded."""
        if self.meter and self.meter.fault and not self.meter.exhausted:
            raise self.meter.fault

    def _did_not_start(self, what: str) -> Fault:
        return Fault("harness", f"The harness {self.spec.name} {what}.\n{self.output.last_words}".strip())
