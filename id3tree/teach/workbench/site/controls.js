"use strict";
// Python's answers arrive while the reader goes on typing and clicking. These keep an answer from disturbing either.

/** Refill a list only if its [value, text] pairs have changed, since it may be open. */
function setOptions(select, pairs, chosen) {
  if (select.dataset.pairs !== JSON.stringify(pairs)) fill(select, pairs.map(([value, text]) => new Option(text, value ?? "")));
  select.dataset.pairs = JSON.stringify(pairs);
  select.value = chosen ?? "";
}

/** Make a field keep the reader's text until Python has accepted it. Escape gives that text up. */
function typedInto(input) {
  input.addEventListener("input", () => (input.dataset.typed = true));
  input.addEventListener("blur", () => input.value === input.dataset.accepted && revert(input));
  input.addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && revert(input));
  return input;
}

function showUnlessTyped(input, text) {
  input.dataset.accepted = text;
  if (!input.dataset.typed) revert(input);
}

function revert(input) {
  delete input.dataset.typed;
  input.removeAttribute("aria-invalid");
  input.removeAttribute("title");
  if (input.value !== input.dataset.accepted) input.value = input.dataset.accepted;
}

/** Send a field's text. If it is refused it stays, marked, to be mended. */
async function commit(input, send) {
  const text = input.value;
  input.dataset.typed = true;
  const { error } = await send();
  if (input.value !== text) return; // the reader has typed on
  if (!error) return revert(input);
  input.setAttribute("aria-invalid", true);
  input.title = error;
}
