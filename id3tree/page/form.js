"use strict";
// "Try a row". The browser's own fields read what is typed, so no text is parsed here.
// A field's value is what the tree compares: a number, a time's seconds, or a category's code. Missing is null.

const TIME_FIELDS = { date: "date", datetime: "datetime-local", instant: "datetime-local", time: "time" };
const HOUR = 3600; // seconds. Browsers have no field for a duration, so it is typed as a number of hours

function inputFor({ values, time, has_seconds: hasSeconds }, attributes) {
  if (values) return make("select", attributes, values.map((text, code) => new Option(text, code)));
  const type = TIME_FIELDS[time] ?? "number";
  return make("input", { ...attributes, type, step: type === "number" ? "any" : hasSeconds ? 1 : null, autocomplete: "off" });
}

/** NaN if the browser cannot read what is there. */
function readField({ values, time, missing = null }, input) {
  if (input.validity.badInput) return NaN;
  if (input.value === "") return missing;
  if (values) return Number(input.value);
  return time in TIME_FIELDS ? input.valueAsNumber / 1000 : input.valueAsNumber * (time ? HOUR : 1);
}

function writeField({ time }, input, value) {
  if (time in TIME_FIELDS) input.valueAsNumber = value * 1000;
  else input.value = time ? value / HOUR : value;
}

const unreadable = ({ name, time }) => say(time in TIME_FIELDS ? "page.not_a_time" : "page.not_a_number", { name });

/** The prediction has a place of its own above the fields, so nothing moves while the reader types. */
class RowForm {
  constructor(holder, onChange) {
    this.verdict = make("p", { id: "prediction", role: "status", tabindex: 0 });
    this.inputs = make("div", { id: "fields", oninput: onChange, onkeyup: onChange }); // half a date sends no `input`
    this.path = make("ol", { id: "path" });
    fill(holder, this.verdict, this.inputs, this.path);
    this.fields = [];
  }

  /** What was entered stays, in any field that is still the same. */
  setFields(fields) {
    const before = new Map(this.fields.map((field) => [JSON.stringify(field), byId(`field-${field.column}`)]));
    const labelled = (field) => {
      const input = before.get(JSON.stringify(field)) ?? this.emptyInput(field);
      return make("label", {}, field.name, input);
    };
    this.fields = fields;
    keepingFocus(() => fill(this.inputs, fields.map(labelled)));
  }

  emptyInput(field) {
    const input = inputFor(field, { id: `field-${field.column}` });
    if (field.values) input.prepend(new Option(say("page.missing"), ""));
    else input.placeholder = say("page.missing");
    input.value = "";
    return input;
  }

  /** Send the row down a tree, say how it went, and return the nodes that it passes. */
  follow(tree) {
    const row = new Map(this.fields.map((field) => [field.column, readField(field, byId(`field-${field.column}`))]));
    for (const [column, value] of row) byId(`field-${column}`).setAttribute("aria-invalid", Number.isNaN(value));
    const wrong = this.fields.find(({ column }) => Number.isNaN(row.get(column)));
    const [path, steps] = [[tree.root], []];
    let node = tree.node(tree.root);
    while (!wrong && node.children) {
      const field = this.fields.find(({ column }) => column === node.column);
      const [branch, text] = branchFor(node, field, row.get(node.column));
      steps.push(make("li", {}, text));
      path.push(node.children[branch]);
      node = tree.node(path.at(-1));
    }
    this.verdict.className = wrong ? "verdict wrong" : "verdict";
    this.verdict.textContent = wrong ? unreadable(wrong) : node.conclusion;
    fill(this.path, steps);
    return wrong ? [] : path;
  }
}

/** The branch that a value takes at a node, and why. */
function branchFor(node, field, value) {
  let own; // stays undefined if the value has no branch of its own
  if (value === null) own = node.learns_missing ? node.default : undefined;
  else if (node.branch_of) own = node.branch_of[value] ?? (node.has_empty_branch ? node.children.length - 1 : undefined);
  else own = Number(value > (node.threshold ?? Infinity));
  if (own !== undefined) return [own, node.tests[own]];
  const blanks = { name: field.name, value: field.values?.[value], branch: node.edges[node.default] };
  return [node.default, say(blanks.value === undefined ? "page.no_value" : "page.not_seen_here", blanks)];
}
