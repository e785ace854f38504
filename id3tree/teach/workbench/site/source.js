"use strict";
// Where a table comes from: the bundled ones, pasted text, or a file. What cannot be read stays here, to be tried again.

// The command line's options, since its messages name them. Each is typed, or has these choices.
const READING_OPTIONS = {
  target: "column",
  ignore: "columns",
  categorical: "columns",
  header: [true, false],
  sep: null,
  decimal: [".", ","],
  date_order: ["dmy", "mdy", "ymd"],
  encoding: null,
  sheet: null,
};
const HEADER_WORDS = { true: "workbench_reading.names", false: "workbench_reading.data" };

class Source {
  /** `ask(request)` resolves with Python's answer. */
  constructor(ask) {
    Object.assign(this, { ask, file: null, options: {}, columns: [] });
    onPress("paste", () => this.begin(null));
    onPress("open", () => byId("file").click());
    onPress("read", () => this.read());
    onPress("cancel", () => this.close());
    byId("file").onchange = ({ target }) => this.open(target.files[0]).finally(() => (target.value = ""));
    byId("bundled").onchange = ({ target }) => ask({ action: "bundled", name: target.value }).then(() => this.close());
  }

  draw({ bundled, most_bytes: mostBytes }) {
    this.mostBytes = mostBytes;
    const heading = make("option", { value: "", disabled: "" }, say("workbench_table.bundled"));
    fill(byId("bundled"), heading, ...bundled.map((name) => make("option", {}, name))).value = "";
    byId("pasted").placeholder = say("workbench_table.paste_here");
  }

  begin(file) {
    Object.assign(this, { file, options: {}, columns: [] });
    byId("source").hidden = false;
    byId("pasted").hidden = Boolean(file);
    byId("file-name").textContent = file?.name ?? "";
    this.drawOptions();
    if (!file) byId("pasted").focus();
  }

  close() {
    byId("source").hidden = byId("error").hidden = true;
  }

  async open(file) {
    if (!file) return;
    // One byte over the limit is enough for Python to refuse it.
    const bytes = new Uint8Array(await file.slice(0, this.mostBytes + 1).arrayBuffer());
    this.begin({ name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
    await this.read();
  }

  async read() {
    const content = this.file ?? { text: byId("pasted").value };
    const { error, columns = [] } = await this.ask({ action: "open", options: this.options, ...content });
    byId("reading").open = Boolean(error);
    byId("source").hidden = !error;
    if (!error) return;
    this.columns = columns;
    this.drawOptions();
  }

  drawOptions() {
    const labelled = ([name, choices]) => {
      const control = this.control(name, choices);
      const option = make("code", {}, `--${name.replace("_", "-")}`);
      return control && make("label", {}, make("span", { "data-say": `workbench_reading.${name}` }), option, control);
    };
    fill(byId("reading-options"), Object.entries(READING_OPTIONS).map(labelled));
    translate();
  }

  control(name, choices) {
    const [id, given] = [`option-${name}`, this.options[name]];
    const set = (value) => (this.options[name] = value);
    if (choices === null) {
      const oninput = ({ target }) => set(target.value || undefined);
      return make("input", { id, type: "text", value: given, autocapitalize: "off", oninput });
    }
    const isMultiple = choices === "columns";
    const values = Array.isArray(choices) ? choices : [...new Set([...this.columns, given ?? []].flat())];
    const words = (value) => (typeof value === "boolean" ? { "data-say": HEADER_WORDS[value] } : {});
    const option = (value, at) =>
      make("option", { value: at, selected: [given].flat().includes(value) ? "" : null, ...words(value) }, `${value}`);
    const onchange = ({ target }) => {
      const chosen = Array.from(target.selectedOptions, ({ value }) => values[value]);
      set(isMultiple ? chosen : chosen[0]);
    };
    const automatic = !isMultiple && make("option", { value: "", "data-say": "workbench_reading.automatic" });
    const attributes = { id, multiple: isMultiple ? "" : null, onchange };
    return values.length > 0 && make("select", attributes, automatic, values.map(option));
  }
}
