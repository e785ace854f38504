"use strict";
// Draws a tree. Labels wrap and are never cut, so each level is as tall as its text needs.

const BOX = { widest: 164, usual: 132, narrowest: 68, brief: 104, gap: 5, padding: 8 }; // pixels
const CHARACTER = 7.4; // about the width of a letter in a box
const MOST_LINES = 3; // that a label is squeezed into, to make a tree fit
const PHONE = 420; // in a narrower window, boxes leave their figures to the panel
const MARGIN = 4;
const TOP = 10; // room for the root's number
const EDGE_HEIGHT = { usual: 24, brief: 14, folding: 32 };
const MOST_IN_LEGEND = 30;

/** A name such as day_minutes may be broken after an underscore or a dot, and not in the middle of a word. */
const breakable = (text) => text.split(/(?<=[_.])(?=\D)/).flatMap((part, at) => (at ? [make("wbr"), part] : part));

/** About how wide a text is. A Chinese character counts twice. */
const textWidth = (text) => CHARACTER * (text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0));

class TreeView {
  /** With `onFold(id)`, each split gets a button to fold or open it. */
  constructor(holder, onSelect, onFold) {
    Object.assign(this, { onSelect, onFold });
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

  /**
   * As `layout` takes it. It may also have `marks(id)`, any further CSS classes for a node and the edge into it;
   * `chart(place)`, an element for its box; and the `width` of a column.
   */
  draw(tree) {
    this.tree = tree;
    this.places = layout(tree);
    const columns = this.places.reduce((most, { x, span }) => Math.max(most, x + span / 2), 0);
    const width = tree.width ?? this.boxWidth(columns);
    for (const place of this.places) {
      place.left = MARGIN + (place.x - place.span / 2) * (width + BOX.gap);
      place.width = place.span * (width + BOX.gap) - BOX.gap;
      place.isWaiting = this.isWaiting(place);
      place.kind = this.kind(place);
    }
    this.edges = make("svg", { "aria-hidden": true });
    fill(this.canvas, this.edges);
    const first = this.firstPlaces();
    this.build(first);
    this.size = { width: columns * (width + BOX.gap) - BOX.gap + 2 * MARGIN, height: this.arrange(width) };
    for (const [name, pixels] of Object.entries(this.size)) this.edges.setAttribute(name, pixels);
    this.settle(first);
    const swatch = (name, at) => make("li", {}, make("i", { style: `background:${shared.colours[at]}` }), name);
    fill(this.legend, shared.classes.slice(0, MOST_IN_LEGEND).map(swatch));
    this.mark(tree);
  }

  /** The places that get their boxes at once. */
  firstPlaces() {
    return this.places;
  }

  build(places) {
    for (const place of places) {
      place.label = place.parent && this.label(place);
      place.box = this.box(place);
      place.toggle = this.onFold && place.node.children && this.toggle(place);
      this.canvas.append(...[place.label, place.box, place.toggle].filter(Boolean));
    }
  }

  /** Put boxes that have been measured at their levels, and join them to their parents. */
  settle(places) {
    for (const place of places) {
      place.box.style.top = `${place.top}px`;
      if (place.toggle) place.toggle.style.top = `${place.top + place.height}px`;
      if (!place.parent) continue;
      place.label.style.top = `${place.top}px`;
      place.edge = this.edges.appendChild(this.edge(place));
    }
  }

  showMarks({ box, label, edge, kind, marks, isChosen }) {
    box.className = `node ${kind} ${marks}`;
    box.setAttribute("aria-pressed", isChosen);
    if (this.onFold) box.tabIndex = isChosen ? 0 : -1; // the arrow keys reach the others
    label?.setAttribute("class", `edge ${marks}`);
    edge?.setAttribute("class", marks);
  }

  /** Show another selection, or other marks, on the tree that is drawn. */
  mark(tree) {
    this.tree = tree;
    for (const place of this.places) {
      const marks = tree.marks?.(place.id) ?? "";
      const isChosen = place.id === tree.selected;
      if (marks === place.marks && isChosen === place.isChosen) continue;
      Object.assign(place, { marks, isChosen });
      if (place.box) this.showMarks(place);
    }
    const areas = this.places.map(({ node, parent, left, top, width, height, isChosen }) => {
      const from = parent && [parent.left + parent.width / 2, parent.top + parent.height];
      return { x: left, y: top, width, height, from, colour: shared.colours[node.label], chosen: isChosen, isLeaf: "label" in node };
    });
    if (this.places[0].marks === "taken") this.viewport.rewind(); // to show as much of a row's path as fits
    this.viewport.show(this.size, areas);
  }

  /** Boxes narrow to make the tree fit, as long as its labels stay readable. Otherwise it scrolls. */
  boxWidth(columns) {
    const texts = this.places.flatMap((place) => [this.title(place), place.parent?.node.edges[place.branch] ?? ""]);
    const longest = (all) => BOX.padding + all.reduce((most, text) => Math.max(most, textWidth(text)), 0);
    const words = texts.flatMap((text) => text.split(/[ \u2e80-\uffef]/));
    const least = Math.max(BOX.narrowest, longest(words), longest(texts) / MOST_LINES);
    const natural = Math.min(BOX.widest, Math.max(BOX.usual, longest(texts) + 2 * BOX.padding));
    const fitting = Math.floor((this.viewport.room() - 2 * MARGIN + BOX.gap) / columns - BOX.gap);
    return fitting >= least ? Math.min(fitting, natural) : Math.min(natural, Math.max(least, BOX.brief + BOX.padding));
  }

  isWaiting({ id, node }) {
    return node.open || (node.children && !this.tree.isOpen(id));
  }

  kind(place) {
    if (place.isWaiting) return "waiting";
    return !place.node.children ? "leaf" : place.below.length ? "split" : "split folded";
  }

  title(place) {
    return this.isWaiting(place) ? "?" : place.node.title;
  }

  label({ parent, branch, left, width }) {
    const text = make("span", { title: parent.node.tests[branch] }, breakable(parent.node.edges[branch]));
    return make("div", { class: "edge", style: `left:${left}px;width:${width}px` }, text);
  }

  box(place) {
    const { id, node, parent, branch, kind, left, width } = place;
    const attributes = {
      id: `node-${id}`,
      class: `node ${kind}`,
      style: `left:${left}px;width:${width}px;--class:${shared.colours[node.label] ?? "none"}`,
      onclick: () => this.onSelect(id),
    };
    const test = parent ? parent.node.tests[branch] : say("page.root");
    const figures = [node.figure, kind !== "waiting" && node.gain].filter(Boolean);
    return make(
      "button",
      attributes,
      make("span", { class: "spoken" }, say("page.node", { node: id, test }), kind === "waiting" && `, ${say("page.waiting")}`),
      make("small", { "aria-hidden": true }, String(id)),
      make("b", {}, breakable(this.title(place))),
      this.tree.chart?.(place),
      bar(node.bar),
      make("span", {}, node.rows),
      figures.map((text) => [" ", make("span", { class: "figure" }, text)]),
      node.unfit && make("mark", {}, say("workbench.unfit")),
      kind === "split folded" && make("em", {}, node.leaves ?? say("page.folded")),
    );
  }

  /** For the mouse. The keyboard has keys of its own, so it need not stop at each of these. */
  toggle({ id, kind, left, width }) {
    const isFolded = kind.includes("folded");
    const words = say(isFolded ? "page.open" : "page.fold", { node: id });
    const attributes = { id: `fold-${id}`, class: "toggle", tabindex: -1, "aria-label": words, title: words };
    const style = `left:${left + width / 2}px`;
    return make("button", { ...attributes, style, onclick: () => this.onFold(id) }, isFolded ? "+" : "−");
  }

  /** Boxes leave their figures to the panel if they are narrow, or if that lets the whole tree be seen. */
  arrange(width) {
    if (this.onFold) return this.stackLevels("folding");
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
      place.height = place.box?.offsetHeight ?? 0;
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
      place.height ||= place.level.box; // until its box is built
    }
    return bottom + (this.onFold ? this.edgeHeight / 2 : MARGIN);
  }

  edge({ node, parent, left, width, top, level }) {
    const [from, to] = [parent.left + parent.width / 2, left + width / 2];
    const [start, end] = [level.start, level.start + this.edgeHeight];
    const d = `M${from},${parent.top + parent.height} V${start} C${from},${end} ${to},${start} ${to},${end} V${top}`;
    return make("path", { d, "stroke-width": 1.5 + 6 * node.share });
  }
}
