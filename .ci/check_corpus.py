#!/usr/bin/env python3
"""Runs every corpus check: check_corpus.py TOOLS_FOLDER CPU_PROGRAM GPU_PROGRAM."""

from __future__ import annotations

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path


def passes(tools: Path, check: list[str]) -> bool:
    """A check may start with NAME=VALUE settings for its environment."""
    settings = list(takewhile(lambda word: "=" in word, check))
    script, *arguments = check[len(settings) :]
    command = ["env", *settings, sys.executable, str(tools / script), *arguments]
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    print(f"-- {' '.join(check)}\n{done.stdout}{done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    tools, cpu, gpu = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3]
    old_spine = str(tools.parent / "corpus" / "spine-old")
    checks = [
        ["check_pictures.py", gpu, "--backend=gpu"],
        ["check_cocos.py", gpu, "--backend=gpu"],
        # A lone character is posed at width 1 unless it is told otherwise.
        *([f"MARIONET_LANES={width}", "check_spine.py", cpu] for width in (1, 4, 8)),
        *([f"MARIONET_LANES={width}", "check_spine.py", cpu, "--corpus", old_spine] for width in (1, 4, 8)),
        *([f"MARIONET_LANES={width}", "check_pictures.py", cpu] for width in (4, 8)),
        [str(Path(__file__).resolve().with_name("check_convert.py")), cpu, str(tools)],
        ["check_outlines.py", cpu],
        ["check_wild.py", cpu],
        ["check_pictures.py", cpu],
        ["check_cocos.py", cpu],
        ["check_creator.py", cpu],
        ["check_field.py", cpu],
        ["check_costly.py", cpu],
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda check: passes(tools, check), checks))) else 1


if __name__ == "__main__":
    sys.exit(main())
