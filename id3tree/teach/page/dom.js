"use strict";
// Elements, words and tabs. These are plain scripts, not modules, so that the lesson can hold them in its one file.

/** What every view needs, and the page fills in: sentences by their keys, and each class's name and colour. */
const shared = { words: {}, classes: [], colours: [] };

const SVG_TAGS = new Set(["svg", "path", "line", "circle", "rect", "text"]);
const byId = (id) => document.getElementById(id);

/** A sentence of the catalogue, with its blanks filled in. */
const say = (key, blanks = {}) => shared.words[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);

/** An element. Strings among its children become text, never markup. */
function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened, and null, undefined and false are left out. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if ((child ?? false) !== false) element.append(child);
  return element;
}

/** Drawing replaces elements. Give the focus back to the one that takes the place of the focused one. */
function keepingFocus(draw) {
  const id = document.activeElement?.id;
  draw();
  if (id && document.activeElement?.id !== id) byId(id)?.focus({ preventScroll: true });
}

/** Put words into the elements that name them. */
function translate() {
  for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.dataset.say);
  for (const element of document.querySelectorAll("[data-label]")) {
    element.title = say(element.dataset.label);
    element.setAttribute("aria-label", element.title);
  }
}

/** Unlike `disabled`, this lets a button keep the focus. */
function enable(id, enabled) {
  byId(id).setAttribute("aria-disabled", !enabled);
}

function onPress(id, action) {
  byId(id).onclick = (event) => byId(id).getAttribute("aria-disabled") === "true" || action(event);
}

/** For a click that redraws the page: the second of a double click would land on whatever the first one put there. */
const firstClick = (action) => (event) => event.detail > 1 || action();

/** The button `tab-x` shows the sheet `x`. */
function showTab(name) {
  for (const tab of byId("tabs").children) {
    const sheet = tab.id.replace("tab-", "");
    tab.setAttribute("aria-pressed", sheet === name);
    byId(sheet).hidden = sheet !== name;
  }
}

function onTab(action) {
  for (const tab of byId("tabs").children) onPress(tab.id, () => action(tab.id.replace("tab-", "")));
}
