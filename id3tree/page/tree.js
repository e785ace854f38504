"use strict";
// Draws a tree. Labels wrap and are never cut, so each level is as tall as its text needs.

const BOX = { widest: 164, usual: 132, narrowest: 68, brief: 104, gap: 5, padding: 8 }; // pixels
const CHARACTER = 7.4; // about the width of a letter in a box
const MOST_LINES = 3; // that a label is squeezed into, to make a tree fit
const PHONE = 420; // in a narrower window, boxes leave their figures to the panel
const MARGIN = 4;
const TOP = 10; // room for the root's number
const EDGE_HEIGHT = { usual: 24, brief: 14 };
const MOST_IN_LEGEND = 30;

class TreeView {
  constructor(holder, onSelect) {
    this.onSelect = onSelect;
    this.canvas = make("div", { id: "tree" });
    this.legend = make("ul", { id: "legend", tabindex: 0 });
    this.viewport = new Viewport(this.canvas);
    fill(holder, this.viewport.element, make("footer", {}, this.legend, this.viewport.overview, this.viewport.buttons));
    new ResizeObserver(() => this.refit()).observe(holder);
  }

  async refit() {
    await released;
    if (this.tree) keepingFocus(() => this.draw(this.tree));
  }

  /** As `layout` takes it, and with `marks(id)`: any further CSS classes for a node and the edge into it. */
  draw(tree) {
    this.tree = tree;
    this.places = layout(tree);
    const columns = 1 + this.places.reduce((most, { x }) => Math.max(most, x), 0);
    const width = this.boxWidth(columns);
    for (const place of this.places) {
      place.left = MARGIN + place.x * (width + BOX.gap);
      place.marks = tree.marks?.(place.id) ?? "";
      place.isWaiting = this.isWaiting(place);
      place.label = place.parent && this.label(place);
      place.box = this.box(place);
    }
    this.canvas.style.setProperty("--box", `${width}px`);
    fill(this.canvas, ...this.places.map(({ label, box }) => [label, box]));
    const size = { width: columns * (width + BOX.gap) - BOX.gap + 2 * MARGIN, height: this.arrange(width) };
    const edges = this.places.slice(1).map((place) => this.edge(place, width));
    this.canvas.prepend(make("svg", { ...size, "aria-hidden": true }, edges));

    const areas = this.places.map(({ id, node, left, top, height }) => {
      const look = { colour: shared.colours[node.label], chosen: id === tree.selected, isLeaf: "label" in node };
      return { x: left, y: top, width, height, ...look };
    });
    const swatch = (name, at) => make("li", {}, make("i", { style: `background:${shared.colours[at]}` }), name);
    fill(this.legend, shared.classes.slice(0, MOST_IN_LEGEND).map(swatch));
    if (this.places[0].marks === "taken") this.viewport.rewind(); // to show as much of a row's path as fits
    this.viewport.show(size, areas);
  }

  /** Boxes narrow to make the tree fit, as long as its labels stay readable. Otherwise it scrolls. */
  boxWidth(columns) {
    const texts = this.places.flatMap((place) => [this.title(place), place.parent?.node.edges[place.branch] ?? ""]);
    const length = (text) => CHARACTER * (text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0));
    const longest = (all) => BOX.padding + all.reduce((most, text) => Math.max(most, length(text)), 0);
    const words = texts.flatMap((text) => text.split(/[ \u2e80-\uffef]/));
    const least = Math.max(BOX.narrowest, longest(words), longest(texts) / MOST_LINES);
    const natural = Math.min(BOX.widest, Math.max(BOX.usual, longest(texts) + 2 * BOX.padding));
    const fitting = Math.floor((this.viewport.room() - 2 * MARGIN + BOX.gap) / columns - BOX.gap);
    return fitting >= least ? Math.min(fitting, natural) : Math.min(natural, Math.max(least, BOX.brief + BOX.padding));
  }

  isWaiting({ id, node }) {
    return node.open || (node.children && !this.tree.isOpen(id));
  }

  title(place) {
    return this.isWaiting(place) ? "?" : place.node.title;
  }

  label({ parent, branch, left, marks }) {
    const text = make("span", { title: parent.node.tests[branch] }, parent.node.edges[branch]);
    return make("div", { class: `edge ${marks}`, style: `left:${left}px` }, text);
  }

  box(place) {
    const { id, node, parent, branch, below, left, marks } = place;
    const kind = this.isWaiting(place) ? "waiting" : !node.children ? "leaf" : below.length ? "split" : "split folded";
    const attributes = {
      id: `node-${id}`,
      class: `node ${kind} ${marks}`,
      style: `left:${left}px;--class:${shared.colours[node.label] ?? "none"}`,
      "aria-pressed": id === this.tree.selected,
      onclick: () => this.onSelect(id),
    };
    const test = parent ? parent.node.tests[branch] : say("page.root");
    const figures = [node.figure, kind !== "waiting" && node.gain].filter(Boolean);
    return make(
      "button",
      attributes,
      make("span", { class: "spoken" }, say("page.node", { node: id, test }), kind === "waiting" && `, ${say("page.waiting")}`),
      make("small", { "aria-hidden": true }, String(id)),
      make("b", {}, this.title(place)),
      bar(node.bar),
      make("span", {}, node.rows),
      figures.map((text) => [" ", make("span", { class: "figure" }, text)]),
      node.unfit && make("mark", {}, say("workbench.unfit")),
      kind === "split folded" && make("em", {}, say("page.folded")),
    );
  }

  /** Boxes leave their figures to the panel if they are narrow, or if that lets the whole tree be seen. */
  arrange(width) {
    if (width < BOX.brief || this.viewport.room() < PHONE) return this.stackLevels("brief");
    const height = this.stackLevels("usual");
    if (this.viewport.holds(height)) return height;
    const briefHeight = this.stackLevels("brief");
    return this.viewport.holds(briefHeight) ? briefHeight : this.stackLevels("usual");
  }

  /** Measure every label and box, and then give each level its top. Returns the whole height. */
  stackLevels(style) {
    this.canvas.className = style;
    this.edgeHeight = EDGE_HEIGHT[style];
    const levels = [];
    for (const place of this.places) {
      const level = (levels[place.depth] ??= { label: 0, box: 0 });
      place.height = place.box.offsetHeight;
      level.label = Math.max(level.label, place.label?.offsetHeight ?? 0);
      level.box = Math.max(level.box, place.height);
    }
    let bottom = TOP;
    for (const [depth, level] of levels.entries()) {
      level.start = bottom;
      level.top = bottom + (depth ? this.edgeHeight + level.label : 0);
      bottom = level.top + level.box;
    }
    for (const place of this.places) {
      place.level = levels[place.depth];
      place.top = place.level.top;
      place.box.style.top = `${place.top}px`;
      if (place.label) place.label.style.top = `${place.top}px`;
    }
    return bottom + MARGIN;
  }

  edge({ node, parent, left, top, level, marks }, width) {
    const [from, to] = [parent.left + width / 2, left + width / 2];
    const [start, end] = [level.start, level.start + this.edgeHeight];
    const d = `M${from},${parent.top + parent.height} V${start} C${from},${end} ${to},${start} ${to},${end} V${top}`;
    return make("path", { d, class: marks, "stroke-width": 1.5 + 6 * node.share });
  }
}
