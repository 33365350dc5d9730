"""Decoding video and sound, with the FFmpeg inside PyAV."""

import contextlib
import io
from array import array
from collections.abc import Iterator

import av
from av.container import InputContainer
from PIL import Image

from orchestrator.handout.frames import Still, stills_of
from orchestrator.handout.pictures import MAX_PIXELS, TooLarge, check_size

RATE = 16_000
MAX_MINUTES = 60
# A playlist would have FFmpeg open other files and addresses.
_OPTIONS = {"format_whitelist": "mov,matroska,ogg,mp3,wav,flac,aac,avi", "protocol_whitelist": "none"}
_MAX_LOOKS, _LOOK_SECONDS = 600, 0.2
_SILENCE = 200


@contextlib.contextmanager
def _opened(content: bytes) -> Iterator[InputContainer]:
    try:
        with av.open(io.BytesIO(content), "r", container_options=_OPTIONS) as container:
            _check_length((container.duration or 0) / av.time_base)
            yield container
    except av.FFmpegError as error:
        raise ValueError(error.strerror) from error


def _check_length(seconds: float) -> None:
    """Also while decoding, since a header may give no length, or a wrong one."""
    if seconds > MAX_MINUTES * 60:
        raise TooLarge(f"it lasts over {MAX_MINUTES} minutes")


def stills(content: bytes) -> list[Still]:
    """Empty if it is only sound, as a browser's voice recording is."""
    with _opened(content) as container:
        if not container.streams.video:
            return []
        if not (decoder := container.streams.video[0].codec_context):
            raise ValueError("its codec is not known")
        check_size(decoder.width, decoder.height)
        decoder.options = {"max_pixels": str(MAX_PIXELS)}
        seconds = (container.duration or 0) / av.time_base
        found = stills_of(_looks(container, max(_LOOK_SECONDS, seconds / _MAX_LOOKS)), seconds)
    if not found:
        raise ValueError("it holds no frame")
    return found


def _looks(container: InputContainer, every: float) -> Iterator[tuple[float, Image.Image]]:
    """What is on screen at each look. A screen recorder writes no frames while nothing moves."""
    due, first, waiting = 0.0, None, None
    for frame in container.decode(video=0):
        first = (frame.time or 0.0) if first is None else first
        time = (frame.time or 0.0) - first
        _check_length(time)
        if waiting and time > due + 1e-6:
            yield waiting[0], _upright(waiting[1])
            due += every * -((due - time + 1e-6) // every)
        waiting = time, frame
    if waiting:
        yield waiting[0], _upright(waiting[1])


def _upright(frame: av.VideoFrame) -> Image.Image:
    image: Image.Image = frame.to_image()  # type: ignore[no-untyped-call]
    return image.rotate(frame.rotation, expand=True) if frame.rotation else image


def sound(content: bytes) -> bytes:
    """16-bit mono samples at RATE. Empty if it is silent, as the track of many a screen recording is."""
    samples = bytearray()
    with _opened(content) as container:
        if not container.streams.audio:
            return b""
        resampler = av.AudioResampler("s16", "mono", RATE)
        for frame in container.decode(audio=0):
            for part in resampler.resample(frame):
                samples += bytes(part.planes[0])[: 2 * part.samples]
            _check_length(len(samples) / 2 / RATE)
    return bytes(samples) if max(array("h", samples), default=0) > _SILENCE else b""
