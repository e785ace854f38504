"use strict";
// Where a table comes from: an example, pasted text, or a file. What cannot be read stays here, to be tried again.

// The choices for each control under "How to read it", as [value, key of its words]. Without a key, the value is shown.
const LAYOUT = {
  sheet: "sheets",
  header: [[true, "names"], [false, "data"]],
  sep: [[",", "comma"], [";", "semicolon"], ["\t", "tab"], [" ", "space"], ["|"]],
  encoding: [["utf-8"], ["gb18030", "gbk"], ["big5"], ["shift_jis"], ["euc-kr"], ["cp1252", "western"], ["cp1250"], ["cp1251"], ["utf-16"]],
};
const OPTIONS = {
  target: "column",
  ignore: "columns",
  categorical: "columns",
  decimal: [[".", "point"], [",", "comma"]],
  date_order: [["dmy", "dmy"], ["mdy", "mdy"], ["ymd", "ymd"]],
};

class Source {
  /** `ask(request)` resolves with Python's answer. */
  constructor(ask) {
    this.ask = ask;
    onPress("paste", () => this.beginPasting());
    onPress("open", () => byId("file").click());
    onPress("reread", () => this.reread());
    onPress("read", () => this.read());
    onPress("as-gbk", () => this.read({ encoding: "gb18030" }));
    onPress("as-western", () => this.read({ encoding: "cp1252" }));
    onPress("cancel", () => keepingFocus(() => this.close(), "#open"));
    byId("file").onchange = ({ target }) => this.open(target.files[0]).finally(() => (target.value = ""));
    byId("bundled").onchange = async ({ target }) => {
      await ask({ action: "open", source: { example: target.value }, layout: {}, options: {} });
      this.close();
    };
    // Several lines are a whole table, which replaces the one that is there.
    byId("pasted").onpaste = ({ target, clipboardData }) => {
      if (/\n./.test(clipboardData.getData("text"))) target.select();
    };
  }

  show(table, work) {
    Object.assign(this, { table, work });
    const examples = table.examples.map((name) => [name, name]);
    setOptions(byId("bundled"), [["", say("workbench_table.bundled")], ...examples], "");
    byId("bundled").options[0].disabled = true;
    byId("pasted").placeholder = say("workbench_table.paste_here");
  }

  /** `source` is null for the text in the box. */
  begin(source, layout = {}, options = {}, columns = []) {
    Object.assign(this, { source, layout: { ...layout }, options: { ...options }, columns, sheets: [] });
    byId("source").hidden = false;
    byId("pasted").hidden = Boolean(source);
    byId("encodings").hidden = true;
    byId("file-name").textContent = source?.name ?? "";
    this.drawControls();
  }

  beginPasting() {
    this.begin(null);
    byId("pasted").focus();
    byId("pasted").select();
  }

  /** Forget whatever was pasted or picked and could not be read. */
  close() {
    byId("source").hidden = byId("error").hidden = true;
    byId("pasted").value = byId("file-name").textContent = "";
    Object.assign(this, { source: null, columns: [], sheets: [] });
    fill(byId("reading-options"));
  }

  async open(file) {
    if (!file) return;
    // One byte over the limit is enough for Python to refuse it.
    const bytes = new Uint8Array(await file.slice(0, this.table.limits.bytes + 1).arrayBuffer());
    this.begin({ name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
    await this.read();
  }

  async reread() {
    const { source, layout, options } = this.work;
    this.begin(source, layout, options, this.table.names);
    await this.offerControls();
    focusOn("#reading-options select");
  }

  /** Reading the same cells in another way keeps the edits and the tree. Other cells make a new table. */
  async read(layoutChanges) {
    const source = this.source ?? { name: say("workbench_table.pasted"), text: byId("pasted").value };
    const [layout, options] = [Object.assign(this.layout, layoutChanges), this.options];
    const isSame = JSON.stringify([source, layout]) === JSON.stringify([this.work.source, this.work.layout]);
    const request = isSame && this.source ? { action: "options", options } : { action: "open", source, layout, options };
    const { error, key, columns } = await this.ask(request);
    if (!error) {
      this.close();
      return focusOn("#by-hand");
    }
    this.columns = columns ?? this.columns;
    byId("encodings").hidden = key !== "input.encoding";
    await this.offerControls();
    focusOn("#as-gbk, #pasted, #reading-options select");
  }

  async offerControls() {
    if (this.source?.base64) this.sheets = (await this.ask({ action: "sheets", source: this.source })).sheets ?? [];
    byId("reading").open = true;
    this.drawControls();
  }

  drawControls() {
    const labelled = (chosen) => ([name, choices]) => {
      const control = this.control(chosen, name, choices);
      return control && make("label", {}, make("span", { "data-say": `workbench_reading.${name}` }), control);
    };
    const controls = [Object.entries(LAYOUT).map(labelled(this.layout)), Object.entries(OPTIONS).map(labelled(this.options))];
    keepingFocus(() => fill(byId("reading-options"), controls));
    translate();
  }

  /** A list that sets `chosen[name]`. */
  control(chosen, name, choices) {
    const names = { sheets: this.sheets, column: this.columns, columns: this.columns }[choices];
    const [pairs, isMultiple] = [names?.map((value) => [value]) ?? choices, choices === "columns"];
    const option = ([value, key], at) => {
      const selected = [chosen[name]].flat().includes(value) ? "" : null;
      return make("option", { value: at, selected, "data-say": key && `workbench_reading.${key}` }, String(value));
    };
    const onchange = ({ target }) => {
      const values = Array.from(target.selectedOptions, ({ value }) => pairs[value]?.[0]);
      chosen[name] = isMultiple ? values : values[0];
      if (chosen === this.layout) this.forgetColumns();
    };
    const automatic = !isMultiple && make("option", { value: "", "data-say": "workbench_reading.automatic" });
    const attributes = { id: `option-${name}`, multiple: isMultiple ? "" : null, onchange };
    return pairs.length > 0 && make("select", attributes, automatic, pairs.map(option));
  }

  /** Another sheet or header has other columns. */
  forgetColumns() {
    this.columns = [];
    for (const name of ["target", "ignore", "categorical"]) {
      delete this.options[name];
      byId(`option-${name}`)?.labels[0].remove();
    }
  }
}
