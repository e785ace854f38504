"""Graphviz's SVG, read back."""

from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np

SVG, XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"


@dataclass
class Part:
    """A box or an edge."""

    element: ElementTree.Element

    @property
    def texts(self):
        return [text.text.replace("\xa0", " ").strip() for text in self.element.iter(f"{SVG}text") if text.text]

    @property
    def outline(self):
        return next(shape for shape in self.element.iter() if shape.tag in (f"{SVG}path", f"{SVG}polygon"))

    @property
    def dashed(self):
        return "stroke-dasharray" in self.outline.attrib

    @property
    def tooltip(self):
        return next(link.get(f"{XLINK}title") for link in self.element.iter(f"{SVG}a"))

    @property
    def corners(self):
        """The top left corner and the colour of each filled rectangle."""
        return [(*points.min(axis=0), colour) for points, colour in self.polygons()]

    def polygons(self):
        for polygon in self.element.iter(f"{SVG}polygon"):
            yield np.array([point.split(",") for point in polygon.get("points").split()], float), polygon.get("fill")

    @property
    def bars(self):
        """The left edge, width, height and colour of each filled rectangle but a histogram's axis."""
        found = [(points[:, 0].min(), *np.ptp(points, axis=0).round().tolist(), c) for points, c in self.polygons()]
        return [bar for bar in found if bar[3] != "#999999"]


class Picture:
    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        self.width, self.height = map(float, root.get("viewBox").split()[2:])
        self.boxes, self.edges, self.legend = {}, {}, []
        for group in root[0]:  # the heading and the legend are in no box
            kind = {"node": self.boxes, "edge": self.edges}.get(group.get("class"))
            if kind is None:
                self.legend += filter(None, Part(group).texts)
            else:
                kind[group.findtext(f"{SVG}title")] = Part(group)
        self.texts = Part(root).texts
