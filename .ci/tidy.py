"""Runs clang-tidy on every unit of a build, except those that have passed before.

    tidy.py BUILD_FOLDER CACHE_FOLDER CLANG_TIDY [OPTION...]

A unit that passes leaves an empty file in the cache. The file's name is a hash of all that the verdict
depends on: clang-tidy and its options, the .clang-tidy files, the unit's command, and the path and
content of every file that the unit includes. Paths count from the current folder, so that checkouts
in different places share their results.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_REMEMBERED = 2000


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def write_database(build: Path, database: Path, clang: Path) -> dict[str, str]:
    """Writes the build's commands in a form that Clang accepts, and returns them by their units."""
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if "cmake_pch" not in entry["file"]]
    # The page's code borrows the options of the app's, to which it is closest.
    app = next(entry for entry in entries if "/warpscope_app.dir/" in entry["file"])
    web = str(database.with_name("web.cpp").resolve())
    options = app["command"].partition(" -o ")[0]
    entries.append({**app, "file": web, "command": f"{options} -c {shlex.quote(web)}"})
    resources = subprocess.check_output([clang, "-print-resource-dir"], text=True).strip()
    for entry in entries:
        # Clang cannot read GCC's precompiled headers, and lacks one of its options.
        gcc_only = r" -Winvalid-pch -include .*cmake_pch\.hxx\S*| -fvect-cost-model=\w+"
        entry["command"] = re.sub(gcc_only, "", entry["command"])
        entry["command"] += f" -resource-dir {shlex.quote(resources)}"
    database.write_text(json.dumps(entries))
    return {entry["file"]: entry["command"] for entry in entries}


def included_files(database: Path, scanner: Path) -> dict[str, list[str]]:
    """Maps each unit to the files that it reads. A unit that cannot be scanned is missing."""
    scan = subprocess.run(
        [scanner, f"--compilation-database={database}", "--format=experimental-full"],
        capture_output=True,
        check=False,
    )
    return {
        command["input-file"]: command["file-deps"]
        for unit in json.loads(scan.stdout or "{}").get("translation-units", [])
        for command in unit["commands"]
    }


def key_of(words: list[str], included: list[str]) -> str:
    files = {Path(name).resolve() for name in included}
    settings = {
        folder / ".clang-tidy" for folder in {one for file in files for one in file.parents}
    }
    files.update(file for file in settings if file.exists())
    text = "\n".join(words + sorted(f"{file} {digest_of(file)}" for file in files))
    return hashlib.sha256(text.replace(str(Path.cwd()), ".").encode()).hexdigest()


def main(build: str, cache_folder: str, tidy: str, *options: str) -> int:
    database = Path(build, "lint/compile_commands.json")
    units = write_database(Path(build), database, Path(tidy).with_name("clang"))
    cache = Path(cache_folder)
    cache.mkdir(parents=True, exist_ok=True)
    # Later lines name the machine's processor.
    version = subprocess.check_output([tidy, "--version"], text=True).partition("Host CPU")[0]
    included = included_files(database, Path(tidy).with_name("clang-scan-deps"))
    marks = {
        unit: cache / key_of([version, *options, units[unit]], files)
        for unit, files in included.items()
    }

    def passes(unit: str) -> bool:
        mark = marks.get(unit)
        if mark is None or not mark.exists():
            run = subprocess.run(
                [tidy, f"-p={database.parent}", *options, unit], capture_output=True, check=False
            )
            if run.returncode != 0:
                print((run.stdout + run.stderr).decode(errors="replace"), flush=True)
                return False
        if mark is not None:
            mark.touch()
        return True

    known = sum(mark.exists() for mark in marks.values())
    print(f"clang-tidy: {known} of {len(units)} units have passed before.", flush=True)
    largest_first = sorted(units, key=lambda unit: -len(included.get(unit, [])))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(passes, largest_first))
    for old in sorted(cache.iterdir(), key=os.path.getmtime)[:-MOST_REMEMBERED]:
        old.unlink(missing_ok=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
