#!/usr/bin/env python3
"""Converts the corpus's skeletons, and has the target's official runtime pose each result as we pose its source.

Poses must agree unless the converter says that they do not, and the editor's own examples must lose nothing but what is
listed here. The runtimes are run as black boxes.
"""

from __future__ import annotations

import argparse
import fnmatch
import importlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VERSIONS = ["3.8", "4.0", "4.1", "4.2", "4.3"]
# The package that holds the official 3.8 runtime. The build in 3.55 is older than the corpus's, and keeps stale deforms.
RUNTIME_3_8 = "phaser@3.90.0"
# Where in each animation poses are compared. None is likely to meet a key, where rounding would decide.
MOMENTS = [0.1371, 0.5813, 0.9127]
PHYSICS_STEP = 17 / 1024
# Half a unit; the same 64 units from a bone; and a step of an 8-bit colour, which new keys are rounded to.
ACROSS_VERSIONS = {"position": 0.5, "matrix": 0.5 / 64, "color": 0.005}
# What a loss says when the converter knows that poses differ.
ADMISSIONS = (" is off by ", " differs in ", " clips: ", " misplays ")
# Examples that cannot be converted whole: 3.6 spaces a scaled chain along a path in its own way, and physics came
# with 4.2 and changed in 4.3.
PARTIAL_EXAMPLES = ["3.6/stretchyman/*", "4.[23]/celestial-circus/*", "4.[23]/cloud-pot/*", "4.3/owl/*"]
OUTCOMES = ["whole", "partial, same poses", "partial, other poses", "FAILED"]


@dataclass
class Rig:
    corpus: Path
    file: str
    version: str
    atlas: list[str]
    slack: float = 1


def matches(name: str, globs: list[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, glob) for glob in globs)


def rigs_of(corpus: Path) -> list[Rig]:
    rigs: dict[str, Rig] = {}
    for case in json.loads((corpus / "cases.json").read_text(encoding="utf-8"))["cases"]:
        file, *options = case["args"]
        atlas = options[options.index("--atlas") :][:2] if "--atlas" in options else []
        rig = rigs.setdefault(file, Rig(corpus, file, case["version"], atlas))
        rig.slack = max(rig.slack, case.get("slack", 1))
    return list(rigs.values())


def script(facts: Any, has_physics: bool) -> list[Any]:
    """Plays each animation once, in the next of the skins."""
    skins = [skin["name"] for skin in facts["skins"] if skin["name"] != "default"]
    physics = {"physics": "update" if has_physics else "none"}
    steps: list[Any] = [{"op": "advance", "dt": 0, **physics}, {"op": "pose"}]
    for index, animation in enumerate(facts["animations"]):
        steps += [{"op": "clear"}, {"op": "skins", "names": [skins[-index % len(skins)]] if skins else []}]
        steps += [{"op": "setup_pose"}, {"op": "set", "animation": animation["name"]}]
        steps.append({"op": "advance", "dt": 0, "physics": "reset" if has_physics else "none"})
        for before, moment in zip([0.0, *MOMENTS], MOMENTS, strict=False):
            seconds = (moment - before) * animation["duration"]
            count = max(1, round(seconds / PHYSICS_STEP)) if has_physics else 1
            steps += [{"op": "advance", "dt": PHYSICS_STEP if has_physics else seconds, "n": count, **physics}]
            steps.append({"op": "pose"})
    return steps


class Checker:
    def __init__(self, program: str, tools: Path, scratch: Path, oracle: Path) -> None:
        sys.path.insert(0, str(tools))
        self.spine: Any = importlib.import_module("check_spine")
        self.program, self.scratch = program, scratch
        self.latest: tuple[object, list[Any], Any] = (None, [], None)
        if not (oracle / "node_modules" / "phaser").is_dir():
            shutil.copytree(tools / "spine-oracle", oracle, copy_function=shutil.copyfile, dirs_exist_ok=True)
            oracle.chmod(0o755)
            subprocess.run(["npm", "install", "--silent", "--ignore-scripts", RUNTIME_3_8], cwd=oracle, check=True)
        command = ["node", str(Path(__file__).with_name("official_poses.mjs")), str(oracle)]
        self.official = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run(self, rig: Rig, command: str, *options: str) -> Any:
        arguments = [self.program, command, rig.file, *options]
        done = subprocess.run(arguments, cwd=rig.corpus, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise self.spine.Mismatch(f"{command}: {done.stderr.strip()[:300]}")
        return json.loads(done.stdout)

    def our_poses(self, rig: Rig, has_physics: bool) -> tuple[list[Any], Any]:
        """The steps, and what we make of them on the source. Most targets of a rig share them."""
        if self.latest[0] != (rig, has_physics):
            steps, file = script(self.run(rig, "inspect", "--json"), has_physics), self.scratch / "script.json"
            file.write_text(json.dumps({"steps": steps}), encoding="utf-8")
            self.latest = (rig, has_physics), steps, self.run(rig, "dump", *rig.atlas, "--script", str(file))
        return self.latest[1:]

    def official_poses(self, skeleton: Path, steps: list[Any]) -> Any:
        assert self.official.stdin and self.official.stdout
        request = {"skeleton": str(skeleton), "atlas": str(skeleton.with_suffix(".atlas")), "steps": steps}
        print(json.dumps(request), file=self.official.stdin, flush=True)
        answer = json.loads(self.official.stdout.readline())
        if "error" in answer:
            raise self.spine.Mismatch(f"the official runtime fails: {answer['error']}")
        return answer["poses"]

    def outcome(self, rig: Rig, to: str) -> tuple[str, str]:
        """One of OUTCOMES, and why. Raises Mismatch for a failure."""
        output = self.scratch / "result" / "skeleton.json"
        shutil.rmtree(output.parent, ignore_errors=True)
        options = ["--to", to, "-o", str(output), "--partial", "--allow-missing", "--json"]
        losses = self.run(rig, "convert", *rig.atlas, *options)["losses"]
        if losses and to == rig.version:
            raise self.spine.Mismatch(f"a loss within one version: {losses[0]}")
        if losses and "synthetic" not in rig.file and not matches(rig.file, PARTIAL_EXAMPLES):
            raise self.spine.Mismatch(f"an example is not converted whole: {losses[0]}")
        written = json.loads(output.read_text(encoding="utf-8"))
        kinds = [*written, *(constraint["type"] for constraint in written.get("constraints", []))]
        steps, ours = self.our_poses(rig, "physics" in kinds)
        theirs = self.official_poses(output, steps)
        # Each version's player reports starts and ends in its own way.
        for pose in ours + theirs:
            pose["events"] = [event for event in pose["events"] if event["type"] == "event"]
        tolerance = self.spine.Tolerance
        try:
            self.spine.check_poses(
                theirs, ours, tolerance().loosened(rig.slack) if to == rig.version else tolerance(**ACROSS_VERSIONS)
            )
        except self.spine.Mismatch:
            admitted = [loss for loss in losses if any(words in loss for words in ADMISSIONS)]
            if not admitted:
                raise
            return OUTCOMES[2], admitted[0]
        return (OUTCOMES[1], losses[0]) if losses else (OUTCOMES[0], "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("tools", type=Path, help="the folder of check_spine.py")
    parser.add_argument(
        "--all", action="store_true", help="every file to every version, not one of twins to 3.8, 4.2 and its own"
    )
    parser.add_argument("--only", metavar="GLOB", action="append", help="cases such as '4.2/*/*.skel:3.8'; may repeat")
    parser.add_argument("--oracle", type=Path, help="a folder in which the official runtimes are kept between runs")
    parser.add_argument("--verbose", action="store_true", help="name the first loss of each partial conversion")
    options = parser.parse_args()
    tools = options.tools.resolve()
    rigs = [rig for name in ("spine", "spine-old") for rig in rigs_of(tools.parent / "corpus" / name)]
    files = {rig.file for rig in rigs}
    tally: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(
            str(options.program.resolve()), tools, Path(scratch), options.oracle or Path(scratch, "oracle")
        )
        for rig, to in ((rig, to) for rig in rigs for to in VERSIONS):
            name, is_twin = f"{rig.file}:{to}", rig.file.endswith(".json") and f"{rig.file[:-5]}.skel" in files
            is_usual = not is_twin and to in ("3.8", "4.2", rig.version)
            if not (options.all or is_usual) or not matches(name, options.only or ["*"]):
                continue
            try:
                outcome, cause = checker.outcome(rig, to)
            except checker.spine.Mismatch as mismatch:
                outcome, cause = OUTCOMES[3], str(mismatch)
            tally[to, outcome] += 1
            if outcome == OUTCOMES[3] or (cause and options.verbose):
                print(f"{outcome}: {name}: {cause}", flush=True)
        checker.official.communicate()
    for to in VERSIONS:
        print(f"to {to}: " + "; ".join(f"{tally[to, outcome]} {outcome}" for outcome in OUTCOMES))
    return 1 if not tally or any(outcome == OUTCOMES[3] for _, outcome in tally) else 0


if __name__ == "__main__":
    sys.exit(main())
