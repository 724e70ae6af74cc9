#!/usr/bin/env python3
"""Runs every corpus check: check_corpus.py TOOLS_FOLDER CPU_PROGRAM GPU_PROGRAM."""

from __future__ import annotations

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

GARBLED = re.compile("[\uff80-\uffff]{2,}")


def ungarbled(value: Any) -> Any:
    """Undoes the official 3.8 binary reader's fault of turning each non-ASCII byte B into U+FF00 + B."""
    if isinstance(value, str):
        return GARBLED.sub(lambda run: bytes(ord(unit) & 0xFF for unit in run[0]).decode(), value)
    if isinstance(value, list):
        return [ungarbled(item) for item in value]
    if isinstance(value, dict):
        return {key: ungarbled(item) for key, item in value.items()}
    return value


def spine_corpus_with_true_text(corpus: Path, folder: Path) -> Path:
    """Links to the corpus, but for the recordings that hold garbled text.

    The recordings of 3.8/synthetic/slots.skel have an event string that the file and its JSON twin do not.
    Copying the fault would garble every Chinese name in a 3.8 binary, so those cases run against the true
    text instead. Nothing else in them changes.
    """
    for file in (file for file in corpus.rglob("*") if file.is_file()):
        link = folder / file.relative_to(corpus)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)
    recordings = folder / "3.8/synthetic/expected.json.gz"
    cases = json.loads(gzip.decompress(recordings.read_bytes()))
    for name in [name for name in cases if ungarbled(cases[name]) != cases[name]]:
        print(f"note: {name} was recorded with garbled text, and is compared with the true text")
        cases[name] = ungarbled(cases[name])
    recordings.unlink()
    recordings.write_bytes(gzip.compress(json.dumps(cases).encode()))
    return folder


def passes(tools: Path, check: list[str]) -> bool:
    script, *arguments = check
    done = subprocess.run([sys.executable, tools / script, *arguments], capture_output=True, text=True)
    print(f"-- {' '.join(check)}\n{done.stdout}{done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    tools, cpu, gpu = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        spine = spine_corpus_with_true_text(tools.parent / "corpus/spine", Path(scratch))
        checks = [
            ["check_pictures.py", gpu, "--backend=gpu"],
            ["check_cocos.py", gpu, "--backend=gpu"],
            ["check_spine.py", cpu, f"--corpus={spine}"],
            ["check_outlines.py", cpu],
            ["check_wild.py", cpu],
            ["check_pictures.py", cpu],
            ["check_cocos.py", cpu],
        ]
        return 0 if all(list(pool.map(lambda check: passes(tools, check), checks))) else 1


if __name__ == "__main__":
    sys.exit(main())
