"""Runs mini-swe-agent with its own `mini` settings, and prints each message as a line of JSON.

Its own command takes the prompt as an argument, and leaves no record until a step has ended.
"""

import json
import os
import site
import sys
from pathlib import Path

site.addsitedir(str(Path(__file__).parent / "packages"))

from minisweagent.agents.default import DefaultAgent
from minisweagent.config import get_config_from_spec
from minisweagent.environments.local import LocalEnvironment
from minisweagent.models import get_model


class Printing(DefaultAgent):
    def add_messages(self, *messages):
        for message in messages:
            print(json.dumps(message, default=str), flush=True)
        return super().add_messages(*messages)


name, address, effort = sys.argv[1], sys.argv[2], sys.argv[3:]
config = get_config_from_spec("mini.yaml")
# The gateway retries, keeps the limits, and decides when a provider has been silent for too long.
options = {"api_base": address, "api_key": os.environ["ORCHESTRATE_TOKEN"], "max_retries": 0, "timeout": 3600}
if effort:
    options["reasoning_effort"] = effort[0]
    if "openai/" in name:
        options["allowed_openai_params"] = ["reasoning_effort"]
config["model"]["model_kwargs"] = config["model"].get("model_kwargs", {}) | options
settings = config["agent"] | {"cost_limit": 0, "step_limit": 0}
settings.pop("mode", None)
agent = Printing(get_model(name, config["model"]), LocalEnvironment(**config.get("environment", {})), **settings)
sys.exit(agent.run(sys.stdin.read()).get("exit_status") != "Submitted")
