"use strict";
// Paragraphs, tables, equations and bars of class shares.

const FRACTION = /(\d(?:[\d.,]|e[-+]?\d)*\/\d(?:[\d.,]|e[-+]?\d)*)/;

function bar(shares) {
  const part = ([label, share]) => make("i", { style: `width:${100 * share}%;background:${shared.colours[label]}` });
  return make("span", { class: "bar" }, shares.map(part));
}

/** If it is too wide for its place, each line becomes a list of named cells, so that no number is cut. */
function table([heading, ...lines]) {
  const line = (tag, cells) =>
    make("tr", {}, ...cells.map((cell, at) => make(cell === "" ? "td" : tag, { "data-name": heading[at] }, cell)));
  const body = lines.map((cells) => line("td", cells));
  const frame = make("div", { class: "scroll", tabindex: 0 }, make("table", {}, line("th", heading), body));
  const fit = () => {
    frame.classList.remove("stacked");
    frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
  };
  queueMicrotask(fit); // before it is first shown, so that nothing moves under a click
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame); // an observer may not itself resize
  return frame;
}

function equation({ name, steps }) {
  const stacked = (text) => make("span", { class: "fraction" }, ...text.split("/").map((n) => make("span", {}, n)));
  const parts = steps.split(FRACTION).map((text, at) => (at % 2 ? stacked(text) : text));
  return make("div", { class: "equation" }, make("b", {}, name), " = ", parts);
}

/** One of the blocks that worked solutions are made of. */
function block(item) {
  if (typeof item === "string") return make("p", {}, item);
  if (item.cells) return table(item.cells);
  return item.steps ? equation(item) : make("h3", {}, item.text);
}

/** It stays open or shut as the reader left the last one with this id. */
function folded(id, title, ...contents) {
  return make("details", { id, open: byId(id)?.open ? "" : null }, make("summary", { id: `${id}-title` }, title), contents);
}
