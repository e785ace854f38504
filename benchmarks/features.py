"""Time each feature that has no peer, on a small and a large input.

python benchmarks/features.py [JOB ...] [--rows N ...]

A job is the start of a line's name in the results, such as fit or "read .csv"; or else homework. The default is all.
"""

import argparse
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import tables
from timing import best_ms, heading, row

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, teach
from id3tree.teach.homework.topics import TOPICS

GRADES = ["low", "fair", "good", "high"]


def write_table(rows, stem):
    """As CSV, ARFF and a workbook: 9 columns of numbers, 2 of text and 1 of dates."""
    numbers, y = tables.continuous(rows, 12)
    frame = pd.DataFrame(numbers.round(4), columns=[f"f{at}" for at in range(12)]).assign(y=y)
    types = dict.fromkeys(frame, "numeric") | {"y": "{0,1}", "f2": "date yyyy-MM-dd"}
    frame["f2"] = (np.datetime64("2020-01-01") + (200 * numbers[:, 2]).astype(int).astype("m8[D]")).astype(str)
    for name in ("f0", "f1"):
        frame[name], types[name] = pd.qcut(frame[name], 4, labels=GRADES), "{" + ",".join(GRADES) + "}"
    frame.to_csv(stem.with_suffix(".csv"), index=False)
    frame.to_excel(stem.with_suffix(".xlsx"), index=False)
    declared = "".join(f"@attribute {name} {kind}\n" for name, kind in types.items())
    stem.with_suffix(".arff").write_text(f"@relation table\n{declared}@data\n{frame.to_csv(index=False, header=False)}")


def table_calls(rows, stem):
    write_table(rows, stem)
    X, y = id3tree.read_csv(stem.with_suffix(".csv"))
    model, saved = ID3Classifier().fit(X, y), stem.with_suffix(".json")
    model.save(saved)
    return {
        **{f"read {kind}": partial(id3tree.read_csv, stem.with_suffix(kind)) for kind in (".csv", ".arff", ".xlsx")},
        "fit ID3": partial(ID3Classifier().fit, X, y),
        "fit C4.5": partial(C45Classifier().fit, X, y),
        "fit compact": partial(CompactTreeClassifier().fit, X, y),
        "fit compact, 16 leaves": partial(CompactTreeClassifier(max_leaf_nodes=16).fit, X, y),
        "predict": partial(model.predict, X),
        "rank_features": partial(id3tree.rank_features, X, y),
        "rank_features, mdl": partial(id3tree.rank_features, X, y, numeric="mdl"),
        "evaluate, 10 folds": lambda: str(id3tree.evaluate(ID3Classifier(), X, y)),
        "save": partial(model.save, saved),
        "load": partial(id3tree.load, saved),
        **{name: getattr(model, name) for name in ("to_text", "to_rules", "to_sql", "to_python")},
        "render as SVG, with data": partial(model.render, stem.with_suffix(".svg"), X, y),
        "worked solution": lambda: str(teach.worked_solution(X, y)),
        "slides as PDF": partial(teach.slides, X, y, stem.with_suffix(".pdf")),
        "lesson page": partial(teach.lesson, X, y),
    }


def homework_ms(topic, count, folder):
    def set_it():
        teach.make_class_set(count, topic=topic, seed=0).save(tempfile.mkdtemp(dir=folder))

    teach.make_class_set(count, topic=topic, seed=0).save(folder / topic)
    keys = folder / topic / "keys"
    return best_ms(set_it, lambda: list(teach.mark(keys, keys)))


def time_calls(jobs, sizes, folder):
    by_size = [table_calls(rows, folder / str(rows)) for rows in sizes]
    names = [name for name in by_size[0] if not jobs or name.startswith(tuple(jobs))]
    if not names:
        raise SystemExit(f"there is no such job; choose from: {'; '.join(by_size[0])}; homework")
    heading("In ms, on 12 columns", "call", *(f"{rows:,} rows" for rows in sizes))
    for name in names:
        row(name, *best_ms(*(calls[name] for calls in by_size), budget=0.2))


def time_homework(folder):
    heading("Homework for 200 students, in ms", "topic", "set", "mark")
    for topic in TOPICS:
        row(topic, *homework_ms(topic, 200, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*")
    parser.add_argument("--rows", nargs="+", type=int, default=[150, 100_000], help="the sizes of table to time")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        if options.jobs != ["homework"]:
            time_calls(options.jobs, options.rows, Path(scratch))
        if not options.jobs or "homework" in options.jobs:
            time_homework(Path(scratch))
