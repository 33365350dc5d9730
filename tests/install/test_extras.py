"""Each extra, alone on the base install, is all that its feature needs."""

import json
import sys
import tomllib

import pytest
import yaml
from mcp import Client, StdioServerParameters

from orchestrator import locations
from orchestrator.extras import install_command
from tests.install.installs import ROOT, install
from tests.support.tasks import FIX, write, write_task
from tests.support.watching import until

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
# PyTorch is large, and which build is right depends on the machine. This release has one for the CPU.
TORCH = "torch==2.13.0"


async def calls_its_provider(tool, extra, task, wires):
    run = ("run", "--task", task, "--harness", "builtin", "--model", f"{extra}:any", "--max-tokens", 9999, "--json")
    assert (await tool.call("orchestrate", *run)).json["stopped"] == "finished"
    assert wires.asked[0].protocol.startswith(extra)


async def offers_the_seat(tool, *_):
    seat = StdioServerParameters(
        command=str(tool.folder / "bin" / "orchestrate"), args=["seat", "any", "mcp", "evaluator"]
    )
    async with Client(seat) as client:
        assert "verdict" in {one.name for one in (await client.list_tools()).tools}


async def designs(tool, *_):
    ran = await tool.call("orchestrate", "run", "--harness", "codex", "--task", "canvas-wallet", "--json")
    assert ran.json["score"] > 0.9


async def runs_on_a_cluster(tool, extra, task, wires):
    quiet, file = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"), tool.folder / "dask.json"
    job = {"format": 1, "tasks": [str(task)], "systems": [{"name": "fix", "harness": "shell", "command": FIX}]}
    (tool.folder / "job.yaml").write_text(yaml.safe_dump(job))
    members = [await tool.start("dask", "scheduler", "--port=0", f"--scheduler-file={file}", *quiet, stderr=None)]
    try:
        await until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        members.append(await tool.start("dask", "worker", address, "--no-nanny", *quiet, stderr=None))
        assert (await tool.call("orchestrate", "batch", "job.yaml", "--scheduler", address, "--json")).json[
            "scored"
        ] == 1
    finally:
        for member in members:
            member.kill()
            await member.wait()
    await tool.call(tool.python, "-c", "import dask_jobqueue")


def voice_note():
    return next(path for folder in locations.bundled("task").values() for path in folder.glob("attachments/*.mp3"))


async def hears(tool, *_):
    note = voice_note()
    script = """import sys
from orchestrator.handout import recordings, speech
print(speech.transcribe(recordings.sound(open(sys.argv[1], "rb").read()), "openai/whisper-tiny"))"""
    said, heard = (
        set(note.with_suffix(".mp3.txt").read_text().lower().split()),
        (await tool.call(tool.python, "-c", script, note)).out,
    )
    assert len(said & set(heard.lower().split())) > 0.6 * len(said)


async def sees(tool, *_):
    script = """import io, sys
from PIL import Image
from orchestrator.grading.canvas.models import saliency
picture, turned = open(sys.argv[1], "rb").read(), io.BytesIO()
Image.open(sys.argv[1]).rotate(180).save(turned, "png")
print(saliency(picture, [picture, turned.getvalue()], "facebook/dinov2-small"))"""
    same, other = (await tool.call(tool.python, "-c", script, ROOT / "docs" / "viewer.png")).json
    assert other < 0.9 < same


FEATURES = dict.fromkeys(("openai", "anthropic", "gemini"), calls_its_provider) | {
    "mcp": offers_the_seat,
    "canvas": designs,
    "cluster": runs_on_a_cluster,
    "speech": hears,
    "vision": sees,
}


@pytest.mark.engine
@pytest.mark.thorough
@pytest.mark.parametrize("extra", EXTRAS)
async def test_extra_installs_alone_and_its_feature_works(extra, wheel, uv, task, wires, tmp_path):
    tool = await install(tmp_path / "tool", "uv pip", wheel, uv)
    if any(line.startswith("torch") for line in EXTRAS[extra]):
        await tool.call(sys.executable, "-m", "pip", "--python", tool.python, "install", "--no-compile", TORCH)
    await tool.call(uv, "pip", "install", "--python", tool.python, f"{wheel}[{extra}]")
    await FEATURES[extra](tool, extra, task, wires)


@pytest.mark.engine
@pytest.mark.thorough
async def test_base_install_names_the_command_for_each_missing_extra(wheel, uv, task, wires, tmp_path):
    tool = await install(tmp_path / "tool", "uv pip", wheel, uv)
    job = {"format": 1, "tasks": [str(task)], "systems": [{"name": "noop", "harness": "noop"}]}
    write(tool.folder, {"job.yaml": yaml.safe_dump(job), "orchestrate.yaml": "{format: 1, speech_model: any}"})
    spoken = write_task(tmp_path / "spoken", {"attachments/note.mp3": voice_note().read_bytes()})
    design = ROOT / "tasks/canvas-wallet/hidden/target.json"
    run = ("run", "--task", task, "--harness", "builtin", "--max-tokens", 9999, "--model")
    needing = {extra: (*run, f"{extra}:any") for extra in ("openai", "anthropic", "gemini")} | {
        "mcp": ("seat", "any", "mcp", "evaluator"),
        "canvas": ("canvas", "score", design, design),
        "cluster": ("batch", "job.yaml", "--scheduler", "tcp://127.0.0.1:1"),
        "speech": ("run", "--task", spoken, "--harness", "noop"),
    }
    said = {}
    for extra, words in needing.items():
        refused = await tool.orchestrate(*words, "--json")
        assert refused.code == 2, refused
        said[extra] = refused.json["error"]
    # Without this one, only two metrics are null.
    script = "from orchestrator.grading.canvas.models import lacks_packages; print(lacks_packages())"
    said["vision"] = (await tool.call(tool.python, "-c", script)).out
    for extra in EXTRAS:
        assert f"needs the extra {extra}. Run: uv pip install --python {tool.python} " in said[extra]


@pytest.mark.parametrize("extra", EXTRAS)
def test_command_for_an_extra_names_its_packages_and_never_the_project(extra):
    named = install_command(extra).rpartition(" install ")[2]
    assert all(line.partition(">")[0] in named for line in EXTRAS[extra]) and "orchestrate[" not in named
