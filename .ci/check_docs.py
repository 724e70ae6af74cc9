#!/usr/bin/env python3
"""Runs the manual's Rust snippets and `marionet` commands, and follows its links: check_docs.py PROGRAM.

Each page runs from top to bottom in an empty folder, where `art/` holds the demo's files.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page: Path) -> list[tuple[str, str]]:
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@cache
def library_options() -> list[str]:
    """What links a program to the `marionet` library as the tests' build left it, with all features."""
    command = ["cargo", "test", "--quiet", "--workspace", "--no-run", "--message-format=json"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    files = (Path(file) for line in lines for file in json.loads(line).get("filenames", []))
    libraries = [file for file in files if file.suffix == ".rlib"]
    ours = next(file for file in libraries if re.fullmatch(r"libmarionet(-\w+)?\.rlib", file.name))
    folders = {f"-Ldependency={file.parent}" for file in libraries}
    return ["--edition=2024", "-Dwarnings", f"--extern=marionet={ours}", *folders]


def compile_snippets(snippets: list[str], folder: Path) -> Path:
    """One program that runs the snippet whose number it is given."""
    source = "#![allow(dead_code, unused_variables)]\n"
    for number, snippet in enumerate(snippets):
        source += f"fn snippet_{number}() -> Result<(), Box<dyn std::error::Error>> {{\n{snippet}\nOk(())\n}}\n"
    table = ", ".join(f"snippet_{number}" for number in range(len(snippets)))
    source += f"fn main() {{ [{table}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]().unwrap() }}"
    (folder / "snippets.rs").write_text(source, encoding="utf-8")
    subprocess.run(["rustc", *library_options(), "snippets.rs"], cwd=folder, check=True)
    return folder / "snippets"


def broken_links(page: Path) -> Iterator[str]:
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        if not (page.parent / target).exists():
            yield f"{page.name}: no such file: {target}"


def run_pages(pages: list[Path], art: Path, program: Path) -> list[str]:
    """What went wrong in the pages' snippets and commands."""
    snippets = [code for page in pages for language, code in blocks(page) if language == "rust"]
    faults = []
    ran = 0
    with tempfile.TemporaryDirectory() as scratch:
        runner = compile_snippets(snippets, Path(scratch))
        (Path(scratch) / "marionet").symlink_to(program)
        environment = os.environ | {"PATH": f"{scratch}{os.pathsep}{os.environ['PATH']}"}
        for page in pages:
            folder = Path(scratch) / page.name
            shutil.copytree(art, folder / "art")
            for language, code in blocks(page):
                is_ours = language == "sh" and re.search(r"^marionet ", code, re.MULTILINE)
                command = f"{runner} {snippets.index(code)}" if language == "rust" else code if is_ours else None
                if command:
                    shell = ["bash", "-eo", "pipefail", "-c", command]
                    done = subprocess.run(
                        shell, cwd=folder, env=environment, check=False, capture_output=True, timeout=300
                    )
                    faults += [f"{page.name}:\n{code}{done.stderr.decode()}"] if done.returncode else []
                    ran += 1
    print(f"{ran} blocks run")
    return faults if ran else ["there was no block to run"]


def main() -> int:
    faults = [fault for page in PAGES for fault in broken_links(page)]
    faults += run_pages(PAGES, ROOT / "crates/marionet/demo", Path(sys.argv[1]).resolve())
    print("\n".join([*faults, f"docs: {len(faults)} faults"]))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
