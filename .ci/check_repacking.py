#!/usr/bin/env python3
"""Repacks every atlas in some folders, for the same names and pixels in fewer bytes: check_repacking.py PROGRAM FOLDER..."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

ENDINGS = (".plist", ".json", ".atlas", ".atlas.txt")
SKELETON_ENDINGS = (".json", ".skel", ".skel.bytes")


def run(*words: str | Path) -> str:
    return subprocess.run([sys.argv[1], *words], check=True, capture_output=True, text=True).stdout


def inspect(path: Path) -> dict[str, list[dict[str, str]]] | None:
    """None unless it is an atlas."""
    done = subprocess.run([sys.argv[1], "inspect", path, "--json"], check=False, capture_output=True)
    facts: dict[str, list[dict[str, str]]] = json.loads(done.stdout) if done.returncode == 0 else {}
    return facts if str(facts.get("kind")) == "atlas" else None


def names(atlases: list[Path]) -> list[str]:
    return sorted(frame["name"] for atlas in atlases for frame in (inspect(atlas) or {})["frames"])


def pictures(atlases: list[Path], folder: Path) -> dict[Path, tuple[tuple[int, ...], bytes]]:
    for atlas in atlases:
        run("unpack", atlas, "-o", folder)
    files = (file for file in folder.rglob("*") if file.is_file())
    images = ((file.relative_to(folder), np.asarray(Image.open(file).convert("RGBA"))) for file in files)
    return {name: (image.shape, (image * (image[..., 3:] > 0)).tobytes()) for name, image in images}


def check(atlas: Path, scratch: Path) -> tuple[bool, int, int]:
    """Whether it is the same, and its bytes before and after."""
    output = scratch / "new" / atlas.name
    run("pack", atlas, "-o", output)
    written = list(output.parent.iterdir())
    after = sum(file.stat().st_size for file in written)
    pages = (inspect(atlas) or {})["pages"]
    before = atlas.stat().st_size + sum(Path(page["file"]).stat().st_size for page in pages)
    new = [file for file in written if file.name.endswith(ENDINGS) and inspect(file)]
    # Unpacking tells nested regions apart by the skeleton beside them.
    for file in atlas.parent.iterdir():
        if ".atlas" in atlas.name and file.name.endswith(SKELETON_ENDINGS):
            shutil.copy(file, output.parent)
    is_same = names([atlas]) == names(new) and pictures([atlas], scratch / "a") == pictures(new, scratch / "b")
    return is_same, before, after


def main() -> int:
    files = sorted(file for folder in sys.argv[2:] for file in Path(folder).rglob("*") if file.name.endswith(ENDINGS))
    results = []
    for atlas in filter(inspect, files):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(check(atlas, Path(scratch)))
        is_same, before, after = results[-1]
        if not is_same or after >= before:
            print(f"{atlas}: {before} bytes to {after}{'' if is_same else ', and CHANGED'}", flush=True)
    same, before, after = (sum(column) for column in zip(*results))
    print(f"{same} of {len(results)} atlases are the same, in {after} bytes from {before}")
    return 0 if same == len(results) and after < before else 1


if __name__ == "__main__":
    sys.exit(main())
