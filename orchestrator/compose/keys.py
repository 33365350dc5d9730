"""What becomes of each key of a Compose file."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from orchestrator.compose.problems import Broken, Lacking

CAPABILITIES = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "NET_BIND_SERVICE", "SETGID", "SETUID")
"""What Postgres and nginx need to take a folder, change user and steer their workers."""


@dataclass(frozen=True)
class Keys:
    taken: str
    """Read, or without effect here."""
    refused: str = ""
    lacking: str = ""


_TOP = Keys("services volumes networks version name", lacking="include secrets configs models")
_SERVICE = Keys(
    "build image command entrypoint environment env_file ports expose depends_on healthcheck volumes tmpfs user "
    "working_dir restart init shm_size networks links hostname container_name profiles labels annotations logging tty "
    "stdin_open attach platform pull_policy stop_grace_period stop_signal develop deploy domainname dns dns_opt "
    "dns_search extra_hosts ulimits read_only cap_drop cap_add security_opt cpus cpu_shares cpuset cpu_count "
    "cpu_percent cpu_period cpu_quota mem_limit mem_reservation mem_swappiness memswap_limit pids_limit",
    "privileged network_mode pid ipc uts userns_mode cgroup cgroup_parent devices device_cgroup_rules gpus runtime "
    "use_api_socket provider external_links credential_spec isolation oom_kill_disable oom_score_adj",
    "extends secrets configs volumes_from scale group_add post_start pre_stop label_file mac_address storage_opt "
    "blkio_config models sysctls",
)
_BUILD = Keys(
    "context dockerfile args target labels tags cache_from cache_to no_cache pull platforms shm_size extra_hosts "
    "ulimits provenance sbom",
    "network privileged entitlements ssh isolation",
    "dockerfile_inline additional_contexts secrets",
)
_VOLUME = Keys("name labels driver", "driver_opts external")
_EMPTY: tuple[object, ...] = (None, [], {})
# Services share their network anyway.
_IDLE = re.compile(r"(?i)\w+ (false|no|bridge|default|private|none)|network_mode service:.*")
_NAMES = {"privileged": "privileged mode", "network_mode": "the host's network, or another container's,"}


def check_keys(document: Mapping[str, Any], file: str) -> None:
    """What is refused comes first, so that nothing that we lack can turn such a failure into our error."""
    lack = None
    for problem in _problems(document, file):
        if isinstance(problem, Broken):
            raise problem
        lack = lack or problem
    if lack:
        raise lack


def mappings(value: object) -> Iterator[tuple[str, dict[str, Any]]]:
    pairs = value.items() if isinstance(value, dict) else ()
    return ((name, inner) for name, inner in pairs if isinstance(inner, dict))


def _problems(document: Mapping[str, Any], file: str) -> Iterator[Broken | Lacking]:
    yield from _of(document, _TOP, f"{file}: ")
    for name, volume in mappings(document.get("volumes")):
        yield from _of(volume, _VOLUME, f"{file}: volumes.{name}.")
    for name, service in mappings(document.get("services")):
        where = f"{file}: services.{name}."
        yield from _of(service, _SERVICE, where)
        if isinstance(service.get("build"), dict):
            yield from _of(service["build"], _BUILD, f"{where}build.")
        for one in _listed(service.get("cap_add")):
            if one.upper().removeprefix("CAP_") not in CAPABILITIES:
                yield Broken(f"{where}cap_add: {one} is refused. Services have {', '.join(CAPABILITIES)}")
        if any(not one.startswith("no-new-privileges") for one in _listed(service.get("security_opt"))):
            yield Broken(f"{where}security_opt: this is refused. Remove it")
        if isinstance(deploy := service.get("deploy"), dict) and deploy.get("replicas") not in (None, "1"):
            problem = Lacking if str(deploy["replicas"]).isdecimal() else Broken
            yield problem(f"{where}deploy.replicas: a service runs once here. Remove it")


def _listed(value: object) -> list[str]:
    return list(map(str, value if isinstance(value, list) else [value] if value else []))


def _of(mapping: Mapping[str, Any], keys: Keys, where: str) -> Iterator[Broken | Lacking]:
    for key, value in mapping.items():
        if key in keys.refused.split():
            if value not in _EMPTY and not _IDLE.fullmatch(f"{key} {value}"):
                yield Broken(f"{where}{key}: {_NAMES.get(key, 'this')} is refused. Remove it")
        elif key in keys.lacking.split():
            if value not in _EMPTY:
                yield Lacking(f"{where}{key}: this part of Compose is not supported here. Do without it")
        elif key not in keys.taken.split() and not key.startswith("x-"):
            close = difflib.get_close_matches(key[:80], keys.taken.split(), n=1)
            yield Broken(f"{where}{key}: Compose has no such key. {f'Use {close[0]}' if close else 'Remove it'}")
