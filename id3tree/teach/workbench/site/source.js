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
  /** `ask(request)` resolves with Python's answer. `returnTo(work)` shows one of the student's own tables. */
  constructor(ask, returnTo) {
    this.ask = ask;
    onPress("paste", () => this.beginPasting());
    onPress("open", () => byId("file").click());
    onPress("reread", () => this.howToRead());
    onPress("read", () => this.read());
    onPress("as-gbk", () => this.read({ encoding: "gb18030" }));
    onPress("as-western", () => this.read({ encoding: "cp1252" }));
    onPress("cancel", () => keepingFocus(() => this.close(), "#open"));
    byId("file").onchange = ({ target }) => this.open(target.files[0]).finally(() => (target.value = ""));
    byId("bundled").onchange = async ({ target }) => {
      await ask({ action: "open", source: { example: target.value }, layout: {}, options: {} });
      this.close();
    };
    byId("own").onchange = ({ target }) => {
      this.close();
      returnTo(this.own[target.value]);
    };
    // Several lines are a whole table, which replaces the one that is there, and all that was picked for it.
    byId("pasted").onpaste = ({ target, clipboardData }) => {
      if (!/\n./.test(clipboardData.getData("text"))) return;
      if (this.hasBeenRead) this.begin(null);
      target.select();
    };
  }

  show(table, work) {
    const reading = ({ source, layout, options }) => JSON.stringify([source.copy, layout, options]);
    if (this.work && this.source?.copy !== undefined && reading(work) !== reading(this.work)) this.forget(); // it is out of date
    Object.assign(this, { table, work });
    const examples = table.examples.map((name) => [name, say(`example_name.${name}`)]);
    offer(byId("bundled"), "bundled", examples);
    byId("pasted").placeholder = say("workbench_table.paste_here");
    byId("file-name").textContent = this.source ? nameOf(this.source) : "";
  }

  /** Tables with one name are numbered, in the order that they were opened. */
  showOwn(tables) {
    this.own = tables;
    const names = tables.map(({ source }) => nameOf(source));
    const numbered = (name, at) => {
      const n = names.slice(0, at + 1).filter((other) => other === name).length;
      return [at, n > 1 ? `${name} (${n})` : name];
    };
    offer(byId("own"), "own", names.map(numbered));
    byId("own").hidden = !tables.length;
  }

  /** `source` is null for the text in the box. */
  begin(source, layout = {}, options = {}, columns = []) {
    Object.assign(this, { source, layout: { ...layout }, options: { ...options }, columns, sheets: [], hasBeenRead: false });
    byId("source").hidden = false;
    byId("pasted").hidden = Boolean(source);
    byId("encodings").hidden = byId("reading-options").hidden = true;
    byId("file-name").textContent = source ? nameOf(source) : "";
  }

  beginPasting() {
    this.begin(null);
    byId("pasted").focus();
    byId("pasted").select();
  }

  close() {
    byId("error").hidden = true;
    this.forget();
  }

  /** Forget whatever was pasted or picked and could not be read. */
  forget() {
    byId("source").hidden = true;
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

  /** For the file or text that has just been offered; or else for the table on show. */
  async howToRead() {
    const { source, layout, options } = this.work;
    if (byId("source").hidden) this.begin(source, layout, options, this.table.names);
    await this.offerControls();
    focusOn("#reading-options select");
  }

  async read(layoutChanges) {
    const source = this.source ?? { text: byId("pasted").value };
    const layout = Object.assign(this.layout, layoutChanges);
    const { error, key, columns } = await this.ask({ action: "open", source, layout, options: this.options });
    if (!error) {
      this.forget();
      return focusOn("#by-hand");
    }
    Object.assign(this, { columns: columns ?? [], hasBeenRead: true });
    byId("encodings").hidden = key !== "input.encoding";
    await this.offerControls();
    focusOn("#as-gbk, #pasted, #reading-options select");
  }

  async offerControls() {
    if (this.source?.base64) this.sheets = (await this.ask({ action: "sheets", source: this.source })).sheets ?? [];
    byId("reading-options").hidden = false;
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
    };
    const automatic = !isMultiple && make("option", { value: "", "data-say": "workbench_reading.automatic" });
    const attributes = { id: `option-${name}`, multiple: isMultiple ? "" : null, onchange };
    return pairs.length > 0 && make("select", attributes, automatic, pairs.map(option));
  }
}

/** A list whose first item only says what it is for. */
function offer(select, key, pairs) {
  setOptions(select, [["", say(`workbench_table.${key}`)], ...pairs], "");
  select.options[0].disabled = true;
}

/** Pasted text has no name, so it goes by its first words. */
function nameOf({ example, name, text }) {
  if (example) return say(`example_name.${example}`);
  return name ?? say("workbench.setting", { name: say("workbench_table.pasted"), value: text.trim().match(/.{0,24}/u)[0] });
}
