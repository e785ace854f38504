"""Slides of a tree's growth."""

from xml.etree import ElementTree

import pytest

import id3tree
from id3tree.teach import slides

SVG = "{http://www.w3.org/2000/svg}"


def outlines(path):
    """The size of the picture, and each visible node's outline."""
    svg = ElementTree.parse(path).getroot()
    nodes = [group for group in svg.iter(SVG + "g") if group.get("class") == "node"]
    shapes = {node.find(SVG + "title").text: node.find(f".//{SVG}path") for node in nodes}
    return svg.get("viewBox"), {name: shape.get("d") for name, shape in shapes.items() if shape is not None}


@pytest.mark.parametrize(("name", "visible"), [("play-tennis", [4, 6, 8]), ("iris", list(range(3, 18, 2)))])
def test_one_slide_for_each_split_and_nothing_moves(name, visible, tmp_path):
    pictures = [outlines(path) for path in slides(*id3tree.datasets.load(name), tmp_path)]
    assert [len(nodes) for _, nodes in pictures] == visible
    for size, nodes in pictures:
        assert size == pictures[-1][0]
        assert nodes.items() <= pictures[-1][1].items()


def test_a_later_split_is_not_given_away(tmp_path):
    first, second, _ = (path.read_text("utf-8") for path in slides(*id3tree.datasets.load("play-tennis"), tmp_path))
    assert ">Wind<" not in first
    assert ">Wind<" in second


def test_the_command_reports_older_slides(cli, tmp_path):
    assert "wrote 8 slides" in cli("explain", "iris", "--steps", "deck").err
    assert "6 older slides" in cli("explain", "iris", "--steps", "deck", "--levels", 2).err
    assert len(list((tmp_path / "deck").iterdir())) == 8


def test_a_tree_with_no_split_has_one_slide(tmp_path):
    assert [path.name for path in slides([[1], [2]], ["a", "a"], tmp_path)] == ["step-01.svg"]
