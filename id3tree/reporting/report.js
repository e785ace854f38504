"use strict";
// The parts of the report that move: the table of leaves, the cut-off, and the buttons that copy. `explorer.js` has the tree.

const FIRST_LEAVES = 10; // rows of the table, until more are asked for
const MORE_LEAVES = 200; // at each press, and on paper
const MOST_LINKS = 30; // to the leaves that a cut-off flags

const leaves = { column: data.first_order, isReversed: false, shown: FIRST_LEAVES, step: data.cutoffs?.own };
const isFlagged = (id) => Boolean(data.cutoffs) && leaves.step < data.cutoffs.until[id];

/** The leaves as the table lists them. A column of null is their numbers. */
function leafOrder() {
  const order = leaves.column === null ? [...data.orders[0]].sort((a, b) => b - a) : [...data.orders[leaves.column]];
  return leaves.isReversed ? order.reverse() : order;
}

function leafLink(id, attributes = {}) {
  const show = () => {
    explorer.select(id);
    byId("stage").scrollIntoView({ block: "nearest" });
    byId(`node-${id}`).focus({ preventScroll: true });
  };
  const label = say("leaf_table.in_tree", { node: id });
  return make("button", { ...attributes, class: "link", "aria-label": label, title: label, onclick: show }, String(id));
}

function drawLeaves() {
  const heading = (text, column) => {
    const isSorted = column === leaves.column;
    const sort = () => {
      Object.assign(leaves, { column, isReversed: isSorted ? !leaves.isReversed : column === null });
      drawLeaves();
    };
    const sorted = isSorted ? (leaves.isReversed ? "ascending" : "descending") : null;
    return make("th", { scope: "col", "aria-sort": sorted }, make("button", { id: `sort-${column}`, onclick: sort }, text));
  };
  const condition = (text, at) => [" ", make("span", {}, at > 0 && make("i", {}, say("leaf_table.and")), breakable(text))];
  const row = (id) =>
    make(
      "tr",
      { id: `leaf-${id}`, "aria-current": id === explorer.selected },
      make("th", { scope: "row" }, leafLink(id, { id: `show-${id}` }), isFlagged(id) && make("mark", {}, say("leaf_table.flagged"))),
      nodes[id].cells.map((text, at) => make("td", { "data-heading": data.headings[at] }, text)),
      make("td", { class: "rule" }, id ? ruleOf(id).map(condition) : say("explorer.every_row")),
    );
  const headings = [heading(say("leaf_table.leaf"), null), data.headings.map(heading)];
  const head = make("tr", {}, headings, make("th", { scope: "col", class: "rule" }, say("leaf_table.rule")));
  const order = leafOrder();
  const showMore = () => {
    const next = order[leaves.shown];
    leaves.shown += MORE_LEAVES;
    drawLeaves();
    byId(`show-${next}`).focus();
  };
  const counts = { shown: leaves.shown.toLocaleString("en"), all: order.length.toLocaleString("en") };
  keepingFocus(() => {
    fill(byId("leaves"), make("table", {}, make("thead", {}, head), make("tbody", {}, order.slice(0, leaves.shown).map(row))));
    const more = make("button", { id: "show-more", onclick: showMore }, say("leaf_table.more"));
    fill(byId("more-leaves"), order.length > leaves.shown && [say("leaf_table.some", counts), " ", more]);
  });
}

/** The table follows the node that is chosen in the tree, and a leaf's panel leads to its row. */
explorer.onSelect = (id) => {
  for (const row of byId("leaves").querySelectorAll("tbody tr")) row.setAttribute("aria-current", row.id === `leaf-${id}`);
  const find = () => {
    leaves.shown = Math.max(leaves.shown, leafOrder().indexOf(id) + 1);
    drawLeaves();
    byId(`leaf-${id}`).scrollIntoView({ block: "center" });
    byId(`show-${id}`).focus({ preventScroll: true });
  };
  fill(byId("links"), !nodes[id].children && make("button", { id: "find-leaf", onclick: find }, say("leaf_table.find")));
};

function drawCutoff() {
  const { steps, options } = data.cutoffs;
  const { cutoff, figures, point } = steps[leaves.step];
  byId("cutoff-value").textContent = cutoff;
  byId("cutoff").setAttribute("aria-valuetext", cutoff);
  byId("cutoff-figures").querySelectorAll("dd").forEach((cell, at) => (cell.textContent = figures[at]));
  byId("cutoff-options").querySelectorAll("code").forEach((code, at) => (code.textContent = options[at].join(cutoff)));
  byId("cutoff-point").setAttribute("cx", point[0]);
  byId("cutoff-point").setAttribute("cy", point[1]);
  const flagged = data.orders[data.first_order].filter(isFlagged);
  fill(byId("flagged-leaves"), flagged.slice(0, MOST_LINKS).map((id) => [leafLink(id), " "]), flagged.length > MOST_LINKS && "…");
  explorer.view.mark(explorer.tree);
  drawLeaves();
}

if (data.cutoffs) {
  // A folded box is marked if any leaf in it is.
  const until = [...data.cutoffs.until];
  for (let id = nodes.length - 1; id > 0; id--) until[nodes[id].parent] = Math.max(until[nodes[id].parent], until[id]);
  explorer.marks = (id) => (isFlagged(id) ? "flagged" : leaves.step < until[id] ? "holds-flagged" : "");
  for (const name of ["flagged", "holds_flagged"])
    document.body.style.setProperty(`--${name}`, JSON.stringify(say(`leaf_table.${name}`)));
  byId("cutoff").value = leaves.step;
  byId("cutoff").oninput = ({ target }) => {
    leaves.step = target.valueAsNumber;
    drawCutoff();
  };
  drawCutoff();
}
drawLeaves();

for (const name of document.querySelectorAll(":is(#part-matters, #part-columns) tbody th")) fill(name, breakable(name.textContent));

for (const button of document.querySelectorAll("[data-to]")) {
  button.onclick = () => {
    byId(button.dataset.to).scrollIntoView();
    byId(button.dataset.to).firstChild.focus({ preventScroll: true });
  };
}

// The newer way to copy is not allowed in a notebook's frame. This one is, and leaves the text selected in any case.
for (const button of document.querySelectorAll("[data-copies]")) {
  const words = button.textContent;
  byId(button.dataset.copies).textContent = data.to_copy[button.dataset.copies];
  button.onclick = () => {
    getSelection().selectAllChildren(byId(button.dataset.copies));
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  };
  button.onblur = () => (button.textContent = words);
}

let shownOnScreen;
addEventListener("beforeprint", () => {
  [shownOnScreen, leaves.shown] = [leaves.shown, Math.max(leaves.shown, MORE_LEAVES)];
  drawLeaves();
});
addEventListener("afterprint", () => {
  leaves.shown = shownOnScreen;
  drawLeaves();
});
