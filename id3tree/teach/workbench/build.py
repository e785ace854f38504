"""Make the site: the page, this very package, and the pinned programs that run it in a browser."""

import json
import marshal
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from contextlib import ExitStack
from html import escape
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from ... import __version__
from ..._support.language import languages, speaking
from ...page.assets import words
from ..page import WITH_WORKING

_PACKAGE = Path(__file__).parents[2]
_SITE = Path(__file__).with_name("site")
_TAB_WORDS = ("workbench_table", "workbench_move", "workbench_settings", "workbench_files")
# The site is one page, and one folder that holds all its other files.
_PAGE = "index.html"
_FILES = "id3tree-workbench"
_MANIFEST = "manifest.json"
_INCIDENTAL = re.compile(r"\..*|Thumbs\.db|desktop\.ini")  # what git and file managers leave in a folder
_NEVER_RUN = re.compile(r"/tests/|\.(pyi|pxd|h|a)$")  # in a wheel
_PYC_HEADER = MAGIC_NUMBER + bytes([1]) + bytes(11)  # of a compiled module that Python need not check against a source


class Part(NamedTuple):
    name: str
    version: str
    licence: str
    files: tuple[str, ...] = ()  # those that the site needs, of an npm package. A wheel is taken whole


# The wheels must be built for this Pyodide, so these versions change together.
_PYTHON = "3.14"
_PLATFORM = "pyemscripten_2026_0_wasm32"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
PARTS = (
    Part("pyodide", "314.0.8", "MPL-2.0, with Python under PSF-2.0", _PYODIDE_FILES),
    Part("@viz-js/viz", "3.31.0", "MIT, with Graphviz under the EPL and Expat under MIT", ("dist/viz.js",)),
    Part("numpy", "2.6.0", "BSD-3-Clause; see its archive for what it bundles"),
    Part("graphviz", "0.21", "MIT"),
    Part("python-calamine", "0.12.0", "MIT"),
)
_PACKAGES = [*(f"{part.name}.zip" for part in PARTS if not part.files), "id3tree.zip"]


def build_site(folder: str | os.PathLike[str], report: Callable[[str], None] = lambda _: None) -> Path:
    """Write the site into a new or empty folder, or over an earlier workbench. Returns its page."""
    target = Path(folder)
    _check_target(target)
    with TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        runtime = site / _FILES / "runtime"
        runtime.mkdir(parents=True)
        for part in PARTS:
            report(f"fetching {part.name} {part.version}")
            _fetch(part, runtime)
        _pack_this_package(runtime / "id3tree.zip")
        _precompile(runtime, report)
        _write_page(site, runtime)
        _check_target(target)
        _put_in_place(site, target)
    return target / _PAGE


def _check_target(target: Path) -> None:
    if os.path.lexists(target) and not target.is_dir():
        raise ValueError(f"{str(target)!r} is not a folder")
    holds_others = target.is_dir() and any(not _INCIDENTAL.fullmatch(path.name) for path in target.iterdir())
    if holds_others and not (target / _FILES / _MANIFEST).is_file():
        raise ValueError(f"{str(target)!r} holds other files, and is not a workbench: name a new or empty folder")


def _pack_this_package(path: Path) -> None:
    """From the files that are running now, so it makes no difference how they were installed."""
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(_PACKAGE.rglob("*")):
            if file.suffix in (".py", ".csv", ".toml", ".tex", ".js", ".css", ".html") and _SITE not in file.parents:
                archive.write(file, Path("id3tree", file.relative_to(_PACKAGE)))


def _precompile(runtime: Path, report: Callable[[str], None]) -> None:
    """Run `compile_archives` in the site's own Python, under Node.js. Otherwise every visit would compile them."""
    report("compiling the Python modules with node")
    command = [shutil.which("node") or "node", str(_SITE / "precompile.mjs"), str(runtime), *_PACKAGES]
    if subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).returncode:
        report("this Node.js could not compile them, so the workbench will take longer to start")


def compile_archives(runtime: str) -> None:
    """Replace each module that the workbench loads at its start by its compiled form, and drop what is never run."""
    from .engine import Engine

    Engine().on_restore({})
    for path in Path(runtime).glob("*.zip"):
        packed = BytesIO()
        with ZipFile(path) as old, ZipFile(packed, "w", ZIP_DEFLATED) as new:
            for name in old.namelist():
                module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                if name.endswith(".py") and module in sys.modules:
                    new.writestr(f"{name}c", _PYC_HEADER + marshal.dumps(compile(old.read(name), name, "exec")))
                elif not _NEVER_RUN.search(name):
                    new.writestr(name, old.read(name))
        path.write_bytes(packed.getvalue())


def _write_page(site: Path, runtime: Path) -> None:
    files = site / _FILES
    for file in [*_SITE.iterdir(), *WITH_WORKING]:
        if file.suffix in (".js", ".css"):
            shutil.copyfile(file, files / file.name)
    by_language = {}
    for lang in languages():  # the page needs them before Python has started
        with speaking(lang):
            by_language[lang] = words("workbench", *_TAB_WORDS, "workbench_column", "workbench_reading", "example_name")
    (files / "words.js").write_text(f'"use strict";\nconst WORDS = {json.dumps(by_language)};\n', "ascii")
    no_script = escape(" ".join(known["page.no_script"] for known in by_language.values()))
    (site / _PAGE).write_text(Template((_SITE / _PAGE).read_text("utf-8")).substitute(no_script=no_script), "utf-8")
    manifest = {
        "id3tree": __version__,
        "includes": [{"name": p.name, "version": p.version, "licence": p.licence} for p in PARTS],
        "packages": _PACKAGES,
        "bytes": {file.name: file.stat().st_size for file in sorted(runtime.iterdir())},
    }
    (files / _MANIFEST).write_text(json.dumps(manifest, indent=1), "ascii")


def _put_in_place(site: Path, target: Path) -> None:
    """Copy beside the old files and then rename, so that a failure leaves them whole. Other files there stay."""
    with ExitStack() as unmake:
        for folder in [folder for folder in (*reversed(target.parents), target) if not folder.exists()]:
            folder.mkdir()
            unmake.callback(folder.rmdir)
        with TemporaryDirectory(prefix=".", dir=target) as beside, ExitStack() as undo:
            new = shutil.copytree(site, Path(beside, "new"))
            files = target / _FILES
            moves = [(files, Path(beside, "old")), (new / _FILES, files), (new / _PAGE, target / _PAGE)]
            for here, there in moves:
                if here.exists():
                    here.replace(there)
                    undo.callback(there.rename, here)
            undo.pop_all()
        unmake.pop_all()


def _fetch(part: Part, runtime: Path) -> None:
    """Put a part's files into that folder, with the user's own npm or pip."""
    npm = shutil.which("npm")
    if not npm:
        raise RuntimeError("building the workbench needs npm (install Node.js, which includes it)")
    command = [npm, "pack", f"{part.name}@{part.version}", "--ignore-scripts", "--pack-destination"]
    if not part.files:
        command = [sys.executable, "-m", "pip", "download", f"{part.name}=={part.version}", "--no-deps"]
        command += ["--only-binary=:all:", "--platform", _PLATFORM, "--python-version", _PYTHON, "--dest"]
    with TemporaryDirectory() as folder:
        done = subprocess.run([*command, folder], capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            lines = done.stderr.decode(errors="replace").splitlines()
            errors = [line.strip() for line in lines if "err" in line[:10].lower()] or lines
            raise RuntimeError(f"could not fetch {part.name} {part.version}: {'; '.join(errors[:3])}")
        (fetched,) = Path(folder).iterdir()
        if not part.files:
            shutil.copyfile(fetched, runtime / f"{part.name}.zip")
            return
        with tarfile.open(fetched) as archive:
            for name in part.files:
                member = archive.extractfile(f"package/{name}")
                assert member is not None
                (runtime / Path(name).name).write_bytes(member.read())
