#!/usr/bin/env python3
"""Runs every corpus check: check_corpus.py TOOLS_FOLDER CPU_PROGRAM GPU_PROGRAM."""

from __future__ import annotations

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def passes(tools: Path, check: list[str]) -> bool:
    script, *arguments = check
    done = subprocess.run([sys.executable, tools / script, *arguments], check=False, capture_output=True, text=True)
    print(f"-- {' '.join(check)}\n{done.stdout}{done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    tools, cpu, gpu = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3]
    checks = [
        ["check_pictures.py", gpu, "--backend=gpu"],
        ["check_cocos.py", gpu, "--backend=gpu"],
        ["check_spine.py", cpu],
        ["check_outlines.py", cpu],
        ["check_wild.py", cpu],
        ["check_pictures.py", cpu],
        ["check_cocos.py", cpu],
        ["check_field.py", cpu],
        ["check_costly.py", cpu],
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda check: passes(tools, check), checks))) else 1


if __name__ == "__main__":
    sys.exit(main())
