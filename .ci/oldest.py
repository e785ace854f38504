"""Print pip constraints that hold each dependency at the oldest version that pyproject.toml declares."""

import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
del extras["benchmarks"]  # these are rivals to measure against, not something that the package works with
for requirement in chain(project["dependencies"], *extras.values()):
    if ">=" in requirement:
        print(requirement.replace(">=", "=="))
