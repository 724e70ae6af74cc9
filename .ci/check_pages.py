#!/usr/bin/env python3
"""Reads each kind of page that `pack` writes with decoders that are not ours: check_pages.py PROGRAM."""

from __future__ import annotations

import plistlib
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
import texture2ddecoder
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.float64]
PICTURES = ["hat-viking.png", "tool-axe.png"]
# The least peak signal-to-noise ratio in decibels, or None for exactly the same pixels.
FORMATS = {
    "png": None, "webp": None, "pvr.ccz": None, "png8": 35, "webp --quality 90": 30, "jpg": 30,
    "pvr.ccz --pixel-format RGBA4444": 30, "astc": 35, "astc --block 6x5": 30, "etc2": 30, "etc1": 28,
    "etc1 --etc1-alpha below": 28,
}  # fmt: skip


def from_bgra(pixels: bytes, width: int, height: int) -> Pixels:
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[..., [2, 1, 0, 3]].astype(np.float64)


def read_pkm(file: bytes) -> Pixels:
    kind, _, _, width, height = struct.unpack(">5H", file[6:16])
    decode = {(b"PKM 10", 0): texture2ddecoder.decode_etc1, (b"PKM 20", 3): texture2ddecoder.decode_etc2a8}
    return from_bgra(decode[file[:6], kind](file[16:], width, height), width, height)


def read_page(path: Path, is_stacked: bool) -> Pixels:
    file = path.read_bytes()
    if path.suffix == ".astc":
        width, height = (int.from_bytes(file[at : at + 3], "little") for at in (7, 10))
        return from_bgra(texture2ddecoder.decode_astc(file[16:], width, height, file[4], file[5]), width, height)
    if path.suffix == ".pkm":
        page, companion = read_pkm(file), Path(f"{path}@alpha")
        if is_stacked:
            page, alpha = np.split(page, 2)
            page[..., 3] = alpha[..., 0]
        elif companion.exists():
            page[..., 3] = read_pkm(companion.read_bytes())[..., 0]
        return page
    if path.suffix == ".ccz":
        pvr = zlib.decompress(file[16:])
        height, width = struct.unpack("<2I", pvr[24:32])
        if pvr[8:16] == b"rgba\4\4\4\4":
            words = np.frombuffer(pvr[52:], "<u2").reshape(height, width, 1)
            return np.asarray(17 * (words >> np.array([12, 8, 4, 0]) & 15), np.float64)
        return np.frombuffer(pvr[52:], np.uint8).reshape(height, width, 4).astype(np.float64)
    return np.asarray(Image.open(path).convert("RGBA"), np.float64)


def premultiplied(pixels: Pixels) -> Pixels:
    return np.concatenate([pixels[..., :3] * pixels[..., 3:] / 255, pixels[..., 3:]], axis=-1)


def decibels(plist: Path, page_format: str, pictures: Path) -> float:
    """Over the pixels that show in either the frame or its picture."""
    sheet = plistlib.loads(plist.read_bytes())
    page = read_page(plist.with_name(sheet["metadata"]["textureFileName"]), page_format.endswith("below"))
    errors = []
    for name, frame in sheet["frames"].items():
        x, y, width, height = map(int, re.findall(r"\d+", frame["textureRect"]))
        got, wanted = premultiplied(page[y : y + height, x : x + width]), premultiplied(read_page(pictures / name, False))
        shows = (wanted[..., 3] > 0) | ((got[..., 3] > 0) & (page_format != "jpg"))
        errors.append((got - wanted)[shows][:, : 3 if page_format == "jpg" else 4])
    error = float(np.mean(np.concatenate(errors) ** 2))
    return 10 * float(np.log10(255**2 / error)) if error else float("inf")


def main() -> int:
    program, faults = Path(sys.argv[1]).resolve(), 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)

        def run(words: str) -> None:
            subprocess.run([program, *words.split()], cwd=folder, check=True, capture_output=True)

        run("demo --files art")
        run("unpack art/props.plist -o props")
        inputs = " ".join(f"props/{name}" for name in PICTURES)
        for at, (page_format, least) in enumerate(FORMATS.items()):
            run(f"pack {inputs} -o {at}.plist --no-trim --no-rotate --page-format {page_format}")
            reached = decibels(folder / f"{at}.plist", page_format, folder / "props")
            is_short = reached < (least or float("inf"))
            faults += is_short
            print(f"{page_format}: {reached:.1f} dB{', which is too little' if is_short else ''}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
