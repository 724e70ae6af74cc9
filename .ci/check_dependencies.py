#!/usr/bin/env python3
"""Checks the licences of all that we ship, and that the bare library pulls in no GPU or command-line crate."""

from __future__ import annotations

import re
import subprocess
import sys

# Permissive, and none asks for more than a notice. The last two cover the viewer's fonts.
ALLOWED = {
    "0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0",
    "IJG", "ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib", "OFL-1.1", "Ubuntu-font-1.0",
}  # fmt: skip
# These name a licence file and no expression.
READ_FROM_FILE = {"quantizr v1.4.3": "MIT"}
NOT_IN_BARE_LIBRARY = {"clap", "eframe", "indicatif", "naga", "rayon", "wgpu", "winit"}


def licences(*selection: str) -> dict[str, str]:
    """The licence expression of each crate that is linked into the selected packages."""
    command = ["cargo", "tree", "--locked", "--edges=normal", "--prefix=none", "--format={p}|{l}|", *selection]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {line.split("|")[0]: line.split("|")[1] for line in lines if line}


def is_allowed(expression: str) -> bool:
    """Evaluates an SPDX expression, innermost brackets first."""
    while bracket := re.search(r"\(([^()]*)\)", expression):
        verdict = "MIT" if is_allowed(bracket[1]) else "refused"
        expression = expression[: bracket.start()] + verdict + expression[bracket.end() :]
    choices = re.split(r" OR |/", expression)
    return any(all(name.strip() in ALLOWED for name in choice.split(" AND ")) for choice in choices)


def main() -> int:
    shipped = licences("--workspace", "--target=all") | READ_FROM_FILE
    faults = [f"{crate}: licence {terms!r}" for crate, terms in shipped.items() if not is_allowed(terms)]
    bare = licences("--package=marionet", "--no-default-features", "--target=wasm32-unknown-unknown")
    faults += [f"the bare library pulls in {crate}" for crate in bare if crate.split()[0] in NOT_IN_BARE_LIBRARY]
    print("\n".join(faults) or f"{len(shipped)} crates are permissively licensed; the bare library has {len(bare)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
