"""Checks every source file, or the files named. `./run lint` starts it.

clang-tidy skips a file while it, the project headers it includes and its flags are as they were when it last passed.
It takes seconds to walk the libraries' headers, however short a file is, so it is given several files at a time.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_SIZE = 16
ANONYMOUS_NAMESPACE = re.compile(r"^namespace \{.*?^\}  // namespace$", flags=re.S | re.M)


def passes(*command: str | Path, silent: bool = False) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode != 0 and not silent:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()[:32]


def with_headers(source: Path) -> list[Path]:
    found = [source]
    for file in found:
        named = (ROOT / name for name in re.findall(r'#include "(.+?)"', file.read_text()))
        found += [header for header in named if header.exists() and header not in found]
    return found


@dataclass
class Unit:
    source: Path
    compiler: str
    flags: str
    stamp: Path  # exists once this text has passed
    local_names: set[str]


def unit_of(source: Path, command: str, cache: Path) -> Unit:
    texts = [file.read_text() for file in [ROOT / ".clang-tidy", *with_headers(source)]]
    local = "".join(ANONYMOUS_NAMESPACE.findall(source.read_text()))
    names = set(re.findall(r"^\w[^(={\n]*?\b(\w+)(?:\(| =|\[| ?\{| : )", local, flags=re.M))
    compiler, flags = command.partition(" -o ")[0].split(maxsplit=1)
    return Unit(source, compiler, flags, cache / f"{digest(command, *texts)}.passed", names)


def batches_of(units: list[Unit]) -> list[list[Unit]]:
    """Files can be read as one if their flags are equal and their local names differ."""
    batches: list[list[Unit]] = []
    for unit in units:
        for batch in batches:
            clashes = any(unit.local_names & other.local_names for other in batch)
            if len(batch) < BATCH_SIZE and batch[0].flags == unit.flags and not clashes:
                batch.append(unit)
                break
        else:
            batches.append([unit])
    return batches


def tidy(batch: list[Unit], build: Path) -> bool:
    first, *others = batch
    # Headers such as stddef.h come with the compiler, which is in another environment.
    builtins = subprocess.check_output([first.compiler, "-print-resource-dir"], text=True).strip()
    extra = [f"-resource-dir={builtins}", *(f"-Xclang=-include{unit.source}" for unit in others)]
    options = [f"--extra-arg={each}" for each in extra]
    if passes("clang-tidy", "--quiet", "-p", build, *options, first.source, silent=bool(others)):
        for unit in batch:
            unit.stamp.touch()
        return True
    # The fault may lie in reading the files as one, so only a file that fails alone counts.
    halves = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
    return bool(others) and [tidy(half, build) for half in halves] == [True, True]


def programs_of(file: Path) -> list[str]:
    """No program links both the engine and the window, but either may link any other file."""
    if file.is_relative_to(ROOT / "core/engine"):
        return ["engine"]
    return ["window"] if file.is_relative_to(ROOT / "ui") else ["engine", "window"]


def types_are_unique(files: list[Path]) -> bool:
    """Two types of one name in one namespace compile and link, and then share each other's inline functions."""
    homes: dict[tuple[str, str, str], Path] = {}
    unique = True
    for file in files:
        text = ANONYMOUS_NAMESPACE.sub("", file.read_text())
        space = " ".join(re.findall(r"^namespace (\S+) \{", text, flags=re.M))
        for name in re.findall(r"^(?:struct|class|enum class) (\w+)(?: final)? *[:{](?!:)", text, flags=re.M):
            for program in programs_of(file) if space else []:
                if (home := homes.setdefault((program, space, name), file)) != file:
                    print(f"{file}: {name} is also defined in {home}; rename one.")
                    unique = False
    return unique


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", nargs="*", type=Path)
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)

    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    named = [file.resolve() for file in args.files] or [ROOT / name for name in listed.splitlines()]
    files = [file for file in named if file.is_file()]
    cpp = [file for file in files if file.suffix in (".cpp", ".h")]
    python = [file for file in files if file.suffix == ".py"]
    typed = [file for file in python if not file.is_relative_to(ROOT / "tests")]
    shell = [file for file in files if file.suffix == ".sh" or file.name == "run"]
    checks = [
        (["clang-format", "--dry-run", "--Werror"], cpp),
        (["ruff", "check"], python),
        (["ruff", "format", "--check"], python),
        (["mypy", "--strict"], typed),
        (["shellcheck", "-x"], shell),
    ]
    results = [passes(*command, *group) for command, group in checks if group]
    results.append(types_are_unique(cpp))

    entries = json.loads((args.build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries if Path(entry["file"]) in cpp}
    units = [unit_of(source, command, args.cache) for source, command in commands.items()]
    batches = batches_of([unit for unit in units if not unit.stamp.exists()])
    with ThreadPoolExecutor(args.jobs) as pool:
        results += pool.map(lambda batch: tidy(batch, args.build), batches)
    print(f"lint: {len(files)} files, {len(units)} through clang-tidy, {results.count(False)} checks failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
