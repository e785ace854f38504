"use strict";
// "Try a row". The prediction has a place of its own above the fields, so nothing moves while the reader types.

class RowForm {
  constructor(holder, onChange) {
    this.onChange = onChange;
    this.verdict = make("p", { id: "prediction", role: "status" });
    this.inputs = make("div", { id: "fields" });
    this.path = make("ol", { id: "path" });
    fill(holder, this.verdict, this.inputs, this.path);
    this.fields = [];
  }

  /** What was entered stays, in any field that still has the same name. */
  setFields(fields) {
    const shown = (input) => input.selectedOptions?.[0].text ?? input.value;
    const before = new Map(this.fields.map(({ name, column }) => [name, shown(byId(`field-${column}`))]));
    this.fields = fields;
    fill(this.inputs, ...fields.map((field) => make("label", {}, field.name, this.input(field, before.get(field.name)))));
  }

  input({ column, values, time, example }, entered) {
    const attributes = { id: `field-${column}`, autocomplete: "off", oninput: () => this.onChange() };
    // Not type="number": browsers drop or reinterpret what they cannot read, each in its own way.
    const placeholder = time ? say("page.such_as", { example }) : say("page.missing");
    if (!values) return make("input", { ...attributes, type: "text", spellcheck: false, placeholder, value: entered });
    const option = (text, value) => make("option", { value, selected: text === entered ? "" : null }, text);
    return make("select", attributes, option(say("page.missing"), ""), values.map(option));
  }

  /** The text in each field, by column. That of a category is its code. */
  typed() {
    return Object.fromEntries(this.fields.map(({ column }) => [column, byId(`field-${column}`).value]));
  }

  /** Either {conclusion, steps}, or {error, column}. */
  show({ conclusion, steps = [], error, column }) {
    for (const field of this.fields) byId(`field-${field.column}`).setAttribute("aria-invalid", field.column === column);
    this.verdict.className = error ? "verdict wrong" : "verdict";
    this.verdict.textContent = error ?? conclusion;
    fill(this.path, ...steps.map((step) => make("li", {}, step)));
  }
}
