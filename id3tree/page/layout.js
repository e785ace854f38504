"use strict";
// Which nodes of a tree are drawn, and in which column.

const MOST_BOXES = 400;

/**
 * The places of the nodes, breadth-first: {id, node, parent, branch, depth, x, span, below}.
 * `x` is the middle of a place, and `span` its width. Both are in columns.
 * `tree` is {root, node(id), isOpen(id), selected}. It may also have `isFolded(id)`, if the reader does the folding, and
 * `span(place)`. Otherwise a large tree is folded, except around the selected node.
 */
function layout(tree) {
  const all = [{ id: tree.root, node: tree.node(tree.root), depth: 0 }];
  for (const parent of all) {
    const children = tree.isOpen(parent.id) && !tree.isFolded?.(parent.id) ? (parent.node.children ?? []) : [];
    parent.below = children.map((id, branch) => ({ id, node: tree.node(id), parent, branch, depth: parent.depth + 1 }));
    if (parent.below.some((child) => !child.node)) parent.below = [];
    for (const child of parent.below) all.push(child);
  }
  const wanted = new Set();
  for (let place = all.find(({ id }) => id === tree.selected); place; place = place.parent) wanted.add(place);
  const places = [all[0]];
  for (const place of places) {
    const isTooMany = !tree.isFolded && places.length + place.below.length > MOST_BOXES;
    if (isTooMany && !wanted.has(place)) place.below = [];
    place.span = tree.span?.(place) ?? 1;
    for (const child of place.below) places.push(child);
  }
  placeInColumns(places);
  return places;
}

/** Subtrees slide together until their outlines touch. An outline is [left, right] at each depth. */
function placeInColumns(places) {
  const outlines = new Map();
  for (const place of [...places].reverse()) {
    const outline = [];
    const shifts = place.below.map((child) => {
      const own = outlines.get(child);
      const shift = Math.max(0, ...own.slice(0, outline.length).map(([left], depth) => outline[depth][1] - left));
      own.forEach(([left, right], depth) => (outline[depth] = [outline[depth]?.[0] ?? left + shift, right + shift]));
      outlines.delete(child);
      return shift;
    });
    const middle = (shifts.at(-1) ?? 0) / 2;
    place.below.forEach((child, branch) => (child.x = shifts[branch] - middle));
    outlines.set(place, [[-place.span / 2, place.span / 2], ...outline.map((ends) => ends.map((x) => x - middle))]);
  }
  places[0].x = -Math.min(...outlines.get(places[0]).map(([left]) => left));
  for (const place of places.slice(1)) place.x += place.parent.x;
}
