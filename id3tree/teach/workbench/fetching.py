"""Fetch the pinned programs that run this package in a browser, with the user's own npm and pip."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Part(NamedTuple):
    name: str
    version: str
    licence: str
    files: dict[str, str]  # of an npm package, with their names in the site: not every host knows what .mjs is


# The wheels must be built for this Pyodide, so these versions change together.
_PYTHON, _PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
FROM_NPM = (
    Part(
        "pyodide",
        "314.0.8",
        "MPL-2.0, with Python under PSF-2.0",
        {
            "pyodide.mjs": "pyodide.js",
            "pyodide.asm.mjs": "pyodide.asm.js",
            "pyodide.asm.wasm": "pyodide.asm.wasm",
            "pyodide-lock.json": "pyodide-lock.json",
            "python_stdlib.zip": "python_stdlib.zip",
        },
    ),
    Part("@viz-js/viz", "3.31.0", "MIT, with Graphviz under the EPL and Expat under MIT", {"dist/viz.js": "viz.js"}),
)
FROM_PIP = (
    Part("numpy", "2.6.0", "BSD-3-Clause; see its archive for what it bundles", {}),
    Part("graphviz", "0.21", "MIT", {}),
    Part("python-calamine", "0.12.0", "MIT", {}),
)


def fetch_runtime(runtime: Path, report: Callable[[str], None]) -> None:
    """Put each part's files into that folder."""
    npm = _find_tools()
    with TemporaryDirectory() as downloads:
        for part in FROM_NPM:
            report(f"fetching {part.name} {part.version} with npm")
            _from_npm(npm, part, Path(downloads), runtime)
        for part in FROM_PIP:
            report(f"fetching {part.name} {part.version} with pip")
            _from_pip(part, Path(downloads), runtime)


def _find_tools() -> str:
    npm, absent = shutil.which("npm"), []
    if npm is None:
        absent.append("npm (install Node.js, which includes it)")
    if find_spec("pip") is None:
        absent.append("pip in this Python (run `python -m ensurepip`, or `uv pip install pip`)")
    if absent or npm is None:
        raise RuntimeError(f"building the workbench needs {' and '.join(absent)}")
    return npm


def _fetch(tool: str, part: Part, command: list[str], downloads: Path) -> Path:
    """Run a command that ends with the option for its output folder, and return the one file that it leaves there."""
    (folder := downloads / part.name.replace("/", "-")).mkdir()
    done = subprocess.run([*command, str(folder)], capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode or not any(folder.iterdir()):
        lines = done.stderr.decode(errors="replace").splitlines()
        errors = [line.strip() for line in lines if "err" in line[:10].lower()] or lines
        raise RuntimeError(f"{tool} could not fetch {part.name} {part.version}: {'; '.join(errors[:3])}")
    return next(folder.iterdir())


def _from_npm(npm: str, part: Part, downloads: Path, runtime: Path) -> None:
    command = [npm, "pack", f"{part.name}@{part.version}", "--ignore-scripts", "--pack-destination"]
    with tarfile.open(_fetch("npm", part, command, downloads)) as archive:
        for inside, name in part.files.items():
            member = archive.extractfile(f"package/{inside}")
            assert member is not None
            (runtime / name).write_bytes(member.read())


def _from_pip(part: Part, downloads: Path, runtime: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", f"{part.name}=={part.version}", "--no-deps"]
    command += ["--only-binary=:all:", "--platform", _PLATFORM, "--python-version", _PYTHON, "--dest"]
    shutil.copyfile(_fetch("pip", part, command, downloads), runtime / f"{part.name}.zip")
