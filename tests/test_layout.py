"""The source keeps its shape: imports run one way, and a package's own file only lists names."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import id3tree

PACKAGE = Path(id3tree.__file__).parent
FILES = sorted(PACKAGE.rglob("*.py"))


def imported_by(file):
    """Every file of the package that it imports, even inside a function."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                places = source / f"{name.name}.py", source / name.name / "__init__.py", source.with_suffix(".py")
                yield next((place for place in places if place.is_file()), source / "__init__.py")


def test_no_file_imports_itself_by_way_of_others():
    imports = {file: set(imported_by(file)) - {PACKAGE / "__init__.py"} for file in FILES}
    assert set(TopologicalSorter(imports).static_order()) == set(FILES)  # a circle raises an error


def test_no_folder_imports_itself_by_way_of_others():
    imports = {}
    for file in FILES:
        own = file.relative_to(PACKAGE).parts[0]
        others = {other.relative_to(PACKAGE).parts[0] for other in imported_by(file)}
        imports.setdefault(own, set()).update(others - {own, "__init__.py"})
    assert set(TopologicalSorter(imports).static_order()) == set(imports)


def test_init_files_define_nothing():
    definitions = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    for file in PACKAGE.rglob("__init__.py"):
        assert not any(isinstance(node, definitions) for node in ast.walk(ast.parse(file.read_text("utf-8")))), file
