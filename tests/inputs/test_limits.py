"""Size limits, memory, and progress."""

import io
import itertools
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from id3tree import ID3Classifier, read_csv
from id3tree._support import progress
from id3tree.inputs import limits
from id3tree.inputs.files import opening


@pytest.mark.parametrize(
    ("shape", "n_classes", "message"),
    [
        ((10_000_001, 1), 1, "10,000,001 rows, and the limit is 10,000,000"),
        ((2, 100_001), 1, "100,001 columns"),
        ((3000, 70_000), 1, "210,000,000 cells"),
        ((10_001, 1), 10_001, "10,001 classes"),
        ((50_000, 5), 10_000, "500,000,000 rows × classes"),
    ],
)
@pytest.mark.slow
def test_a_table_past_a_limit_is_refused(shape, n_classes, message):
    X = np.broadcast_to(0.0, shape)  # takes no memory
    y = (np.arange(shape[0]) % n_classes).astype(str) if n_classes > 1 else np.zeros(shape[0], bool)
    with pytest.raises(ValueError, match=f"too large: it has {message}"):
        ID3Classifier().fit(X, y)


def test_a_file_past_a_limit_is_refused(cli, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text(text := "x,y\n" + "1,a\n2,b\n" * 50)
    monkeypatch.setattr(limits, "MAX_ROWS", 99)
    assert "100 rows, and the limit is 99" in cli("fit", "t.csv").err
    monkeypatch.setattr(opening, "MAX_FILE_BYTES", 100)
    for file in ("t.csv", io.StringIO(text)):
        with pytest.raises(ValueError, match="the limit is 100 bytes"):
            read_csv(file)


@pytest.mark.slow
def test_a_million_rows_by_twenty_columns():
    X = np.random.default_rng(0).integers(0, 100, (1_000_000, 20), np.int8)
    y = (X[:, 3] > 40) & (X[:, 17] > 70)
    model = ID3Classifier().fit(X, y)
    assert model.split_order() == ["x17", "x3"]
    assert (model.predict(X) == y).all()


@pytest.mark.slow
def test_memory_grows_in_proportion():
    def peak(n):
        numbers = np.random.default_rng(0).integers(0, 1000, (n, 5)).tolist()
        text = "a,b,c,d,e,y\n" + "".join(f"{a},{b}.5,{c},{d},k{e % 9},{(a + b) // 300}\n" for a, b, c, d, e in numbers)
        file = io.StringIO(text)
        tracemalloc.start()
        try:
            X, y = read_csv(file)
            ID3Classifier().fit(X, y).predict(X)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(40_000) < 5 * peak(10_000)


@pytest.mark.parametrize(("terminal", "slow"), [(True, True), (True, False), (False, True)])
def test_only_long_work_on_a_terminal_shows_progress(cli, monkeypatch, terminal, slow):
    clock = itertools.count(step=2 * slow)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    results = cli("fit", "iris", "-o", "m.json"), cli("predict", "m.json", "iris", "--explain")
    assert all("\r" not in result.out for result in results)
    shown = "".join(result.err for result in results)
    if terminal and slow:
        assert all(stage in shown for stage in ("reading: 150 rows", "growing: depth 1", "explaining: row 150 of 150"))
        assert shown.endswith("\r\033[K")
    else:
        assert shown == "wrote m.json\n"
