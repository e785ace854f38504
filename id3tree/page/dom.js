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

/** Drawing replaces elements. The focus goes back to the focused one's successor, or else to the `next` thing to do. */
function keepingFocus(draw, next) {
  const focused = document.activeElement;
  draw();
  if (focused === document.body || (focused === document.activeElement && isShown(focused))) return;
  const successor = focused.id && byId(focused.id);
  if (isShown(successor)) successor.focus({ preventScroll: true });
  else if (next) focusOn(next);
}

const isShown = (element) => Boolean(element) && element.getClientRects().length > 0;

/** Focus the first thing that is on the page. The selectors are between commas, in order of preference. */
function focusOn(selectors) {
  selectors
    .split(", ")
    .map((selector) => document.querySelector(selector))
    .find(isShown)
    ?.focus();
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

/** A click is lost if its button is replaced between press and release. So drawing waits for this promise. */
let released = Promise.resolve();
document.addEventListener("pointerdown", ({ target, button }) => {
  if (button !== 0 || !target.closest("button, summary, #curve")) return;
  released = new Promise((resolve) => {
    const afterTheClick = () => setTimeout(resolve);
    for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, afterTheClick, { once: true });
  });
});

/** The button `tab-x` shows the sheet `x`. */
function showTab(name) {
  for (const tab of byId("tabs").children) {
    const sheet = tab.id.replace("tab-", "");
    tab.setAttribute("aria-pressed", sheet === name);
    byId(sheet).hidden = sheet !== name;
  }
}

/** On Windows and Linux, a key on a closed list picks another item at once. Open the list instead, as a Mac does. */
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const picksAnItem = /^(Arrow|Page|Home|End|\S$)/.test(key) && !(event.altKey || event.ctrlKey || event.metaKey);
  const isOpen = () => CSS.supports("selector(:open)") && target.matches(":open");
  if (!picksAnItem || !target.matches("select.acts") || isOpen()) return;
  event.preventDefault();
  try {
    target.showPicker();
  } catch {
    // Some browsers and frames do not let a script open it. The space bar still does.
  }
});

function onTab(action) {
  for (const tab of byId("tabs").children) onPress(tab.id, () => action(tab.id.replace("tab-", "")));
}
