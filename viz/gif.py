"""Writing a GIF one frame at a time, so that a long film needs no more memory than a short one."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image
from pygame import Surface

from ..games.memory import Array

_UNCHANGED = 0  # The transparent index, through which the previous frame shows.
_ALIKE = 14**2  # Colours within this squared distance share an index.


class _Palette:
    """Gives colours their indices as they turn up. Pixel art has few, so it stays exact."""

    def __init__(self) -> None:
        self.colours = np.zeros((256, 3), np.int32)
        self._used = 1
        self._indices = np.zeros(1 << 24, np.uint8)

    def look_up(self, pixels: Array) -> Array:
        """The index of each 0xRRGGBB."""
        indices = self._indices.take(pixels)
        if indices.all():
            return indices
        new, counts = np.unique(pixels[indices == 0], return_counts=True)
        # Flat areas choose first, and the soft edges of lines and letters make do.
        for pixel in new[np.argsort(-counts)].tolist():
            self._indices[pixel] = self._index((pixel >> 16, pixel >> 8 & 255, pixel & 255))
        return self._indices.take(pixels)

    def _index(self, colour: tuple[int, int, int]) -> int:
        distances = np.square(self.colours[1 : self._used] - colour).sum(axis=1)
        # The fuller the palette, the more unlike the rest a colour must be to get in.
        if self._used < 256 and (distances > _ALIKE * (self._used / 128) ** 2).all():
            self.colours[self._used] = colour
            self._used += 1
            return self._used - 1
        return 1 + int(distances.argmin())


def write_gif(path: Path, size: tuple[int, int], frames: Iterable[tuple[Surface, float]]) -> float:
    """Write a looping GIF of canvases, each with the seconds that it lasts.

    Returns the mean bytes of a frame.
    """
    palette, (width, height) = _Palette(), size
    previous = np.full(width * height, 0xFFFFFFFF, np.uint32)
    seconds, written, count = 0.0, 0, 0
    with path.open("wb") as file:
        file.write(_header(size, palette))
        for frame, lasts in frames:
            pixels = np.frombuffer(frame.get_buffer(), np.uint32) & 0xFFFFFF
            changed = np.flatnonzero(pixels != previous)
            indices = np.full(len(pixels), _UNCHANGED, np.uint8)
            indices[changed] = palette.look_up(pixels[changed])
            previous, count = pixels, count + 1
            # Delays are whole hundredths of a second, so each makes up for the last one's rounding.
            seconds += lasts
            delay = round(100 * seconds) - written
            written += delay
            image = Image.frombuffer("P", size, indices, "raw", "P", 0, 1)
            file.writelines(
                GifImagePlugin.getdata(
                    image, duration=10 * delay, transparency=_UNCHANGED, disposal=1
                )
            )
        file.write(b";")
        file.seek(0)  # Only now is the palette known.
        file.write(_header(size, palette))
    return path.stat().st_size / count


def _header(size: tuple[int, int], palette: _Palette) -> bytes:
    image = Image.new("P", size)
    image.putpalette(palette.colours.astype(np.uint8).tobytes())
    return b"".join(GifImagePlugin.getheader(image, info={"loop": 0})[0])
