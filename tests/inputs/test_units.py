"""New rows are never compared with training's in another unit."""

from pathlib import Path

import pytest

import id3tree


def predicted(cli, trained, new):
    Path("old.csv").write_text(
        "x,y\n" + "".join(f'"{cell}",{y}\n' for cell, y in zip(trained.split(), "aabb")), "utf-8"
    )
    Path("new.csv").write_text("k,x\n" + "".join(f'k,"{cell}"\n' for cell in new.split(" ")), "utf-8")
    assert cli("fit", "old.csv", "-o", "model.json").status == 0
    return cli("predict", "model.json", "new.csv")


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        ("5% 10% 20% 25%", "0.05 0.25"),
        ("0.05 0.1 0.2 0.25", "5% 25%"),
        ("0.05 0.1 0.2 0.25", "5％ 25％"),
        ("$5 $10 $20 $25", "¥5 ¥2000"),
        ("$5 $10 $20 $25", "5% 25%"),
    ],
)
def test_another_unit_is_refused(cli, trained, new):
    result = predicted(cli, trained, new)
    assert (result.status, result.out) == (1, "") and "column 'x' was" in result.err
    model = id3tree.load("model.json")
    with pytest.raises(ValueError, match="column 'x' was"):
        model.predict(id3tree.read_csv("new.csv", target="k")[0])
    if not new.startswith("0"):
        with pytest.raises(ValueError, match="column 'x' was"):
            model.predict([{"x": new.split()[0]}])


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        ("5% 10% 20% 25%", "0.5% 25%"),
        ("5% 10% 20% 25%", "5 25"),
        ("$5 $10 $20 $25", "0.5 25"),
        ("5 10 20 25", "€5 €25"),
        ("$5,000 $10,000 $20,000 $25,000", "6000 21000"),
    ],
)
def test_the_same_unit_may_be_left_out(cli, trained, new):
    assert [line[-1] for line in predicted(cli, trained, new).out.splitlines()[1:]] == ["a", "b"]


def test_an_empty_column_and_skipped_lines_are_reported(cli):
    assert "'x' has no value in any row" in predicted(cli, "5 10 20 25", " ").err
    Path("new.csv").write_text("x\n5\n\n25\n")
    assert "blank lines were skipped" in cli("predict", "model.json", "new.csv").err


def test_a_version_1_model_takes_any_unit_as_it_did(tmp_path):
    model = id3tree.load(Path(__file__).parents[1] / "fixtures" / "version-1-id3.json")
    model.save(tmp_path / "again.json")
    rows = [{"outlook": "sunny", "humidity": humidity, "windy": "TRUE"} for humidity in ("70%", "90%")]
    assert model.predict(rows).tolist() == id3tree.load(tmp_path / "again.json").predict(rows).tolist() == ["yes", "no"]
