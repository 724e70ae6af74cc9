#!/usr/bin/env python3
"""Holds today's program to what each release in `releases/` promised: check_releases.py PROGRAM.

With `--record FOLDER`, a release's own program writes the results that later ones are held to.
"""

from __future__ import annotations

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageChops

from check_docs import ROOT, library_options, run_pages

# Painters differ by their rounding; a part that is lost or moved differs by far more.
MOST_LEVELS = 8
COMMANDS = ["demo", "render", "view", "inspect", "unpack", "pack", "bake", "trace", "dump"]


def run(program: Path, command: str, folder: Path) -> str:
    return subprocess.run(
        [program, *shlex.split(command)], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def shape(value: object, path: str = "") -> Iterator[str]:
    """Each key of a JSON value, with the type of what it holds."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from shape(member, f"{path}.{key}")
    elif isinstance(value, list):
        for element in value:
            yield from shape(element, f"{path}[]")
    else:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def results(program: Path, release: Path, folder: Path) -> set[str]:
    """Runs a release's commands, which leave pictures in `folder/results`, and lists the flags and JSON keys."""
    for part in ["art", "stored"]:
        shutil.copytree(release / part, folder / part)
    names = set()
    for command in COMMANDS:
        flags = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", run(program, f"{command} --help", folder), re.MULTILINE)
        names |= {f"{command} {flag}" for pair in flags for flag in pair if flag}
    for command in (release / "commands.txt").read_text(encoding="utf-8").splitlines():
        printed = run(program, command, folder)
        if printed.startswith(("{", "[")):
            names |= {f"{command} {key}" for key in shape(json.loads(printed))}
    return names


def differs(released: Path, today: Path) -> bool:
    if not today.exists():
        return True
    before, after = (Image.open(file).convert("RGBA").convert("RGBa") for file in [released, today])
    bands = ImageChops.difference(before, after).split()
    return before.size != after.size or any(any(band.histogram()[MOST_LEVELS + 1 :]) for band in bands)


def missing_items(release: Path, folder: Path) -> list[str]:
    """Rustdoc resolves a link to each item that the release documented."""
    items = (release / "items.txt").read_text(encoding="utf-8").split()
    (folder / "items.rs").write_text("".join(f"//! [`{item}`]\n" for item in items), encoding="utf-8")
    done = subprocess.run(
        ["rustdoc", *library_options(), "items.rs"], cwd=folder, check=False, capture_output=True, text=True
    )
    return [done.stderr] if done.returncode else []


def faults(program: Path, release: Path, folder: Path) -> Iterator[str]:
    names = set((release / "results/names.txt").read_text(encoding="utf-8").splitlines())
    yield from (f"gone: {name}" for name in sorted(names - results(program, release, folder)))
    pictures = [file.relative_to(release) for file in (release / "results").rglob("*.png")]
    yield from (f"{file} differs" for file in pictures if differs(release / file, folder / file))
    yield from missing_items(release, folder)
    yield from run_pages(sorted(release.glob("manual/*.md")), release / "art", program)
    print(f"release {release.name}: {len(names)} flags and keys, {len(pictures)} pictures")


def main() -> int:
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[2:3] == ["--record"]:
            release = Path(sys.argv[3])
            names = results(program, release, Path(scratch))
            shutil.copytree(Path(scratch) / "results", release / "results")
            (release / "results/names.txt").write_text("\n".join(sorted(names)) + "\n", encoding="utf-8")
            return 0
        releases = sorted(file.parent for file in ROOT.glob("releases/*/commands.txt"))
        found = [fault for release in releases for fault in faults(program, release, Path(scratch) / release.name)]
    print("\n".join([*found, f"releases: {len(found)} faults"]))
    return 1 if found or not releases else 0


if __name__ == "__main__":
    sys.exit(main())
