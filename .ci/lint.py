"""Checks every source file, or the files named. `./run lint` starts it.

clang-tidy skips a file while it, the project headers it includes and its flags are as they were when it last passed.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def passes(*command: str | Path) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode != 0:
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


def tidy(source: Path, command: str, build: Path, cache: Path) -> bool:
    texts = [file.read_text() for file in [ROOT / ".clang-tidy", *with_headers(source)]]
    stamp = cache / f"{digest(command, *texts)}.passed"
    if stamp.exists():
        return True
    # Headers such as stddef.h come with the compiler, which is in another environment.
    builtins = subprocess.check_output([command.split()[0], "-print-resource-dir"], text=True).strip()
    if not passes("clang-tidy", "--quiet", "-p", build, f"--extra-arg=-resource-dir={builtins}", source):
        return False
    stamp.touch()
    return True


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
        text = re.sub(r"^namespace \{.*?^\}  // namespace$", "", file.read_text(), flags=re.S | re.M)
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
    units = {Path(entry["file"]): entry["command"] for entry in entries if Path(entry["file"]) in cpp}
    with ThreadPoolExecutor(args.jobs) as pool:
        results += pool.map(lambda source: tidy(source, units[source], args.build, args.cache), units)
    print(f"lint: {len(files)} files, {len(units)} through clang-tidy, {results.count(False)} checks failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
