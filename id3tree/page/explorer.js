"use strict";
// The whole of a fitted tree: folding and opening it, the rule and figures of the chosen node, and a row to try.

/** A large tree's data come compressed, as one string in base 64. */
async function decompressed(text) {
  document.body.setAttribute("aria-busy", true);
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const plain = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  document.body.removeAttribute("aria-busy");
  return plain;
}

const embedded = JSON.parse(byId("data").textContent);
const data = typeof embedded === "string" ? await decompressed(embedded) : embedded;
Object.assign(shared, { words: data.words, classes: data.classes, colours: data.colours });

const COLUMN = 130; // pixels. A box with a chart takes two
const FEW_LEAVES = 12; // a tree with no more opens whole, if the window is wide enough
const ENDS_ON_PAPER = 7; // leaves and folded boxes

const { nodes } = data;
for (const [id, node] of nodes.entries()) {
  for (const child of node.children ?? []) nodes[child].parent = id;
  node.tests = node.children?.map((child) => nodes[child].rule[1]);
  if (!node.children) node.conclusion = say("explorer.reaches", { node: id, prediction: node.cells[0] });
}

/** From the root down to a node. */
function pathTo(id) {
  const path = [id];
  while (path.at(-1)) path.push(nodes[path.at(-1)].parent);
  return path.reverse();
}

/** A node's conditions. Each node on the way adds one, or narrows an earlier one on the same column. */
function ruleOf(id) {
  const conditions = [];
  for (const [place, text] of pathTo(id).slice(1).map((at) => nodes[at].rule)) conditions[place] = text;
  return conditions;
}

/** The splits to open so that about `most` boxes end the picture. They open level by level, the largest first. */
function topSplits(most) {
  const opened = new Set();
  let ends = [0];
  for (;;) {
    const fitting = ends.filter((id) => nodes[id].children && (!id || ends.length + nodes[id].children.length <= most + 1));
    if (!fitting.length) return opened;
    const [next] = fitting.sort((a, b) => pathTo(a).length - pathTo(b).length || nodes[b].share - nodes[a].share);
    opened.add(next);
    ends = [...ends.filter((id) => id !== next), ...nodes[next].children];
  }
}

/** A line does not end after a hyphen that a word joiner follows. */
const withWholeDates = (text) => text.replace(/\d-(?=\d)/g, "$&\u2060");

function chart({ plot, ends, scale, bars, note }) {
  const image = (at) => {
    const [png, width, height] = data.images[at];
    return make("img", { src: `data:image/png;base64,${png}`, width, height, alt: "", draggable: false });
  };
  const pair = (name, texts) => make("span", { class: name }, texts.map((text) => make("span", {}, text)));
  const row = ([name, at, remarks, hasLine]) => [
    hasLine && make("span", { class: "line" }),
    make("span", { class: "name" }, breakable(withWholeDates(name))),
    image(at),
    remarks.map((text) => make("span", { class: "remark" }, text)),
  ];
  const hasScale = scale.length > 0;
  return make(
    "span",
    { class: "chart" },
    plot !== undefined && make("span", { class: "plot" }, pair("scale", scale), image(plot), pair("ends", ends)),
    bars.length > 0 &&
      make("span", { class: "bars", style: `--after:${1 + bars[0][2].length}` }, bars.map(row), hasScale && pair("ends", scale)),
    note,
  );
}

class Explorer {
  constructor() {
    this.selected = 0;
    this.taken = []; // the path of the row that is being tried
    this.marks = () => ""; // the report marks the leaves that a cut-off flags
    this.onSelect = () => {};
    this.view = new LargeTreeView(byId("picture"), (id) => this.select(id), (id) => this.toggle(id));
    this.view.canvas.addEventListener("keydown", (event) => this.onKey(event));
    this.form = new RowForm(byId("try"), () => this.tryRow());
    this.form.setFields(data.fields);
    onPress("open-level", () => this.openOnly(new Set(this.view.places.map(({ id }) => id))));
    onPress("open-all", () => this.openOnly(new Set(nodes.keys())));
    onPress("fold-all", () => this.openOnly(new Set([0])));
    onTab((tab) => (tab === "try" ? this.tryRow() : this.select(this.selected, tab)));
    translate();
    showTab("panel");
    this.openWhatFits();
  }

  /** The first picture needs no panning, so a phone gets less of the tree than a large screen does. */
  openWhatFits() {
    const { view } = this;
    const fitsAcross = (ends) => {
      this.opened = topSplits(ends);
      this.draw();
      return view.viewport.holdsAcross(view.size.width);
    };
    if (data.orders[0].length <= FEW_LEAVES && fitsAcross(FEW_LEAVES)) return;
    let ends = 2;
    while (ends < FEW_LEAVES && fitsAcross(ends + 1) && view.viewport.holds(view.size.height)) ends++;
    fitsAcross(ends);
  }

  get tree() {
    const hasChart = ({ node, below }) => node.chart && below.length > 0;
    return {
      root: 0,
      node: (id) => nodes[id],
      isOpen: () => true,
      isFolded: (id) => !this.opened.has(id),
      span: (place) => (hasChart(place) ? 2 : 1),
      chart: (place) => hasChart(place) && chart(place.node.chart),
      marks: (id) => [this.taken.includes(id) && "taken", this.marks(id)].filter(Boolean).join(" "),
      selected: this.selected,
      width: COLUMN,
    };
  }

  draw() {
    keepingFocus(() => this.view.draw(this.tree), `#node-${this.selected}`);
    const all = data.orders[0].length;
    const folded = all - this.view.places.filter(({ kind }) => kind === "leaf").length;
    const counts = { folded: folded.toLocaleString("en"), all: all.toLocaleString("en") };
    byId("status").textContent = say(folded === all ? "explorer.top" : folded ? "explorer.folded" : "explorer.whole", counts);
    enable("open-level", folded > 0);
    enable("open-all", folded > 0);
    enable("fold-all", this.view.places.some(({ depth }) => depth > 1));
    this.drawPanel();
  }

  /** Choose a node, and open the way down to it. */
  select(id, tab = "panel", taken = []) {
    const closed = pathTo(id).filter((at) => at !== id && !this.opened.has(at));
    for (const at of closed) this.opened.add(at);
    Object.assign(this, { selected: id, taken });
    showTab(tab);
    if (closed.length) {
      this.draw();
    } else {
      this.view.mark(this.tree);
      this.drawPanel();
    }
  }

  tryRow() {
    const path = this.form.follow(this.tree);
    this.select(path.at(-1) ?? 0, "try", path);
  }

  /** The node stays where it is on the screen, and at the same size, while the tree moves round it. */
  toggle(id) {
    const { viewport } = this.view;
    const before = byId(`node-${id}`).getBoundingClientRect();
    if (!this.opened.delete(id)) this.opened.add(id);
    viewport.zoom = viewport.scale;
    this.selected = id;
    this.draw();
    const { left, width, top } = this.view.places.find((place) => place.id === id);
    viewport.putAt([left + width / 2, top], [before.x + before.width / 2, before.y]);
    this.select(id);
  }

  openOnly(opened) {
    this.opened = opened;
    this.selected = pathTo(this.selected).find((id) => !opened.has(id)) ?? this.selected;
    this.draw();
  }

  /** Up goes to the parent, down to the first child, and left and right along the level. + and − open and fold. */
  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { places } = this.view;
    const at = places.findIndex(({ id }) => id === this.selected);
    const { id, node, depth } = places[at];
    const beside = (step) => (places[at + step]?.depth === depth ? places[at + step].id : id);
    const moves = {
      ArrowUp: node.parent ?? id,
      ArrowDown: node.children?.[0] ?? id,
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
      Home: 0,
    };
    if (event.key in moves) this.select(moves[event.key]);
    else if (node.children && (this.opened.has(id) ? ["-"] : ["+", "="]).includes(event.key)) this.toggle(id);
    else return;
    event.preventDefault();
    byId(`node-${this.selected}`).focus({ preventScroll: true });
  }

  drawPanel() {
    const id = this.selected;
    const node = nodes[id];
    const conditions = ruleOf(id);
    const figure = (text, at) => text && [make("dt", {}, data.headings[at]), make("dd", {}, text)];
    const name = data.fields.find(({ column }) => column === node.column)?.name; // in full, unlike the box's
    const words = say(this.opened.has(id) ? "explorer.fold" : "explorer.open", node);
    keepingFocus(() =>
      fill(
        byId("panel"),
        make("h2", {}, say(node.children ? "explorer.split" : "explorer.leaf", { node: id, name })),
        conditions.length
          ? make("ul", { id: "rule" }, conditions.map((text) => make("li", {}, text)))
          : make("p", {}, say("explorer.every_row")),
        make("dl", {}, node.cells.map(figure)),
        node.children && make("button", { id: "fold-chosen", onclick: () => this.toggle(id) }, words),
        make("p", { id: "links" }),
      ),
    );
    this.onSelect(id);
  }

  /** Paper cannot be panned, so it gets the top of the tree, at the width of the page. */
  printing(isOn) {
    const onPaper = data.orders[0].length <= FEW_LEAVES ? FEW_LEAVES : ENDS_ON_PAPER;
    if (isOn) this.onScreen = [this.opened, this.selected, this.view.viewport.zoom];
    [this.opened, this.selected, this.view.viewport.zoom] = isOn ? [topSplits(onPaper), 0, "across"] : this.onScreen;
    document.body.classList.toggle("printing", isOn);
    this.draw();
  }
}

const explorer = new Explorer();
addEventListener("beforeprint", () => explorer.printing(true));
addEventListener("afterprint", () => explorer.printing(false));
