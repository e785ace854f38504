"use strict";
// A browser takes seconds to lay out thousands of boxes. So a large picture has boxes only where the reader is looking.

const LEAST_LEGIBLE = 0.35; // the zoom under which boxes are only sketched
const AHEAD = 150; // pixels round the window, so that boxes are there before they come into view

class LargeTreeView extends TreeView {
  constructor(...options) {
    super(...options);
    this.sketch = make("canvas", { id: "sketch", hidden: "" });
    this.viewport.element.prepend(this.sketch);
    this.viewport.onMove = () => this.follow();
  }

  get isLarge() {
    return this.places.length > MOST_BOXES;
  }

  firstPlaces() {
    return this.isLarge ? [] : this.places;
  }

  /** Each level is as tall as a sample of it: the boxes with the most text, and the edge with the longest label. */
  arrange(width) {
    if (!this.isLarge) return super.arrange(width);
    const greatest = new Map();
    const offer = (key, size, place) => size > (greatest.get(key)?.size ?? 0) && greatest.set(key, { size, place });
    for (const place of this.places) {
      const { node, parent, branch, depth, kind, span } = place;
      const bars = span > 1 ? node.chart.bars.map(([name]) => name) : [];
      offer(`${depth} ${kind} ${span} ${bars.length}`, textWidth([node.title, node.figure, ...bars].join("")), place);
      if (parent) offer(`${depth} edge`, textWidth(parent.node.edges[branch]) / span, place);
    }
    const sample = new Set(Array.from(greatest.values(), ({ place }) => place));
    this.build(sample);
    const height = super.arrange(width);
    for (const place of sample) this.drop(place);
    return height;
  }

  /** Build the boxes that have come near the window, and drop those that have left. The chosen one keeps the focus. */
  follow() {
    const { viewport } = this;
    const isSketched = this.isLarge && viewport.scale < LEAST_LEGIBLE;
    this.sketch.hidden = !isSketched;
    if (!this.isLarge) return;
    const seen = viewport.seen();
    if (isSketched) sketch(this.sketch, viewport.areas, seen, viewport.scroller);
    const isWanted = (place) => place.isChosen || (!isSketched && isNear(place, seen));
    const wanted = withAncestors(this.places.filter(isWanted));
    const kept = new Set(wanted);
    for (const place of this.places) if (place.box && !kept.has(place)) this.drop(place);
    const fresh = wanted.filter(({ box }) => !box);
    this.build(fresh);
    for (const place of fresh) place.height = place.box.offsetHeight;
    this.settle(fresh);
    for (const place of fresh) this.showMarks(place);
  }

  drop(place) {
    for (const part of ["label", "box", "toggle", "edge"]) {
      place[part]?.remove();
      place[part] = null;
    }
  }
}

/** An edge starts at the foot of its parent's box, so that box must be built too. Parents come first. */
function withAncestors(places) {
  const all = new Set();
  for (let place of places) for (; place && !all.has(place); place = place.parent) all.add(place);
  return [...all].sort((a, b) => a.depth - b.depth || a.left - b.left);
}

/** Whether a box, or the edge into it, may be in the part of the picture that is seen. */
function isNear({ left, width, level, parent }, seen) {
  if (level.top + level.box < seen.y - AHEAD || (parent?.top ?? 0) > seen.y + seen.height + AHEAD) return false;
  const from = parent ? parent.left + parent.width / 2 : left;
  return Math.max(left + width, from) > seen.x - AHEAD && Math.min(left, from) < seen.x + seen.width + AHEAD;
}
