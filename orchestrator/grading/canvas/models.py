"""The two metrics that need models. Each model is a name on Hugging Face, or a folder."""

import functools
import importlib
import importlib.util
import threading
from collections.abc import Sequence
from typing import Any

from PIL import Image

from orchestrator.errors import OrchestrateError
from orchestrator.extras import install_command
from orchestrator.grading.canvas.pictures import opened

_ONE_AT_A_TIME = threading.Lock()
_SIDE, _MAP_SIZE = 448, (320, 240)
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class NoModel(OrchestrateError):
    """The metric cannot run here, so it is null."""


def lacks_packages() -> str | None:
    if all(map(importlib.util.find_spec, ("torch", "transformers"))):
        return None
    return f"it needs the extra vision. Run: {install_command('vision')}"


@functools.cache
def _loaded(kind: str, name: str, attention: str | None = None) -> Any:
    if why := lacks_packages():
        raise NoModel(why)
    transformers = importlib.import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, kind).from_pretrained(
            name, **{"attn_implementation": attention} if attention else {}
        )
    except (OSError, ValueError, ImportError) as error:
        raise NoModel(f"{name} cannot be loaded ({str(error).strip().splitlines()[0][:200]})") from error


@functools.lru_cache(16)
def _attention(png: bytes, name: str) -> Any:
    """Where a vision transformer's class token looks in its last layer."""
    model = _loaded("AutoModel", name, "eager")
    numpy, torch = map(importlib.import_module, ("numpy", "torch"))
    if not isinstance(patch := getattr(model.config, "patch_size", None), int):
        raise NoModel(f"{name} is no vision transformer")
    pixels = (numpy.asarray(opened(png).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)) / 255 - _MEAN) / _DEVIATION
    given, side = torch.tensor(pixels, dtype=model.dtype).permute(2, 0, 1)[None], _SIDE // patch
    with torch.inference_mode():
        looks = model(given, output_attentions=True, interpolate_pos_encoding=True).attentions[-1]
    coarse = looks[0, :, 0, -side * side :].mean(0).reshape(side, side).float().numpy()
    fine = numpy.asarray(Image.fromarray(coarse).resize(_MAP_SIZE, Image.Resampling.BILINEAR), dtype=float)
    fine = fine - fine.min() + 1e-12
    return fine / fine.sum()


def saliency(reference: bytes, others: Sequence[bytes], name: str) -> list[float]:
    """The share that each map has in common with the reference's."""
    with _ONE_AT_A_TIME:
        wanted = _attention(reference, name)
        return [round(float(wanted.clip(max=_attention(one, name)).sum()), 4) for one in others]


@functools.lru_cache(64)
def _caption(png: bytes, name: str) -> str:
    processor, model = _loaded("AutoProcessor", name), _loaded("AutoModelForImageTextToText", name)
    if getattr(processor, "chat_template", None):
        raise NoModel(f"{name} needs a prompt. Name a captioner such as BLIP")
    given = processor(images=opened(png), return_tensors="pt").to(model.dtype)
    tokens = model.generate(**given, max_new_tokens=50, do_sample=False, num_beams=1)
    return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip().lower()


def captions(pictures: Sequence[bytes], captioner: str, embedder: str) -> tuple[list[str], list[float]]:
    """Each picture's caption, and the cosine between the first and each of the others."""
    with _ONE_AT_A_TIME:
        tokenizer, model = _loaded("AutoTokenizer", embedder), _loaded("AutoModel", embedder)
        said, torch = [_caption(one, captioner) for one in pictures], importlib.import_module("torch")
        with torch.inference_mode():
            first, *others = (model(**tokenizer(one, return_tensors="pt")).last_hidden_state.mean(1) for one in said)
        return said, [round(float(torch.cosine_similarity(first, one)), 4) for one in others]
