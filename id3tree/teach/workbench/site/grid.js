"use strict";
// The table, a page at a time, with a field for each cell.
// A row's fields stay in place for as long as it is on the page, so that nothing disturbs the reader's typing.

const CELLS_ON_A_PAGE = 600;
const MOST_ROWS_ON_A_PAGE = 25;
const CELL_WIDTH = { least: 4, most: 18 }; // characters

class Grid {
  constructor(ask) {
    Object.assign(this, { ask, page: 0 });
  }

  /** `table.rows` are [id, cells]. A row keeps its id when others are removed. */
  show(table, options, isNewTable) {
    const size = Math.min(MOST_ROWS_ON_A_PAGE, Math.ceil(CELLS_ON_A_PAGE / table.names.length));
    Object.assign(this, { table, options, size });
    if (isNewTable) this.drawFrame();
    this.refresh();
  }

  drawFrame() {
    const list = (id, attributes, onchange) => make("select", { id, class: "acts", ...attributes, onchange });
    const heading = (name, column) =>
      make("th", {}, name, list(`role-${column}`, {}, ({ target }) => this.setRole(name, target.value)));
    const head = make("thead", {}, make("tr", {}, make("td"), this.table.names.map(heading)));
    const target = list("target", {}, ({ target }) => this.setRole(target.value, "target"));
    const pager = list("page", { "data-label": "workbench_table.page" }, () => this.turnTo(Number(pager.value)));
    const add = make("button", { id: "add-row", "data-say": "workbench_table.add_row", onclick: () => this.addRow() });
    Object.assign(this, { page: 0, body: make("tbody") });
    fill(
      byId("grid"),
      make("p", { id: "summary" }),
      make("label", {}, make("span", { "data-say": "workbench_table.target" }), " ", target),
      make("div", { id: "notes" }),
      make("div", { id: "cells" }, make("table", {}, head, this.body)),
      make("div", { class: "buttons" }, pager, add),
      make("p", { id: "footnotes", class: "soft" }),
    );
    translate();
  }

  turnTo(page) {
    this.page = page;
    this.refresh();
  }

  refresh() {
    const { table, size } = this;
    const pageName = (_, page) => {
      const span = { first: page * size + 1, last: Math.min((page + 1) * size, table.rows.length) };
      return [page, say("workbench_table.rows", span)];
    };
    const pages = Array.from({ length: Math.ceil(table.rows.length / size) }, pageName);
    this.page = Math.min(this.page, pages.length - 1);
    setOptions(byId("page"), pages, this.page);
    byId("page").hidden = pages.length === 1;
    setOptions(byId("target"), table.names.map((name) => [name, name]), table.target);
    byId("summary").textContent = table.summary;
    fill(byId("notes"), table.notes.map((note) => make("p", { class: "soft" }, note)));
    const limits = Object.fromEntries(Object.entries(table.limits).map(([unit, n]) => [unit, n.toLocaleString("en")]));
    const footnotes = [table.held_out.length && say("workbench_table.held_out"), say("workbench_table.limits", limits)];
    byId("footnotes").textContent = [...footnotes, table.credit].filter(Boolean).join(" ");
    table.names.forEach((name, column) => this.refreshRole(name, column));
    this.refreshRows(table.rows.slice(this.page * size, (this.page + 1) * size));
  }

  refreshRows(rows) {
    const { names, held_out: heldOut } = this.table;
    const wanted = new Set(rows.map(([id]) => `row-${id}`));
    for (const line of [...this.body.rows]) if (!wanted.has(line.id)) line.remove();
    const longest = names.map((_, column) => Math.max(...rows.map(([, cells]) => cells[column].length)));
    rows.forEach(([id, cells], at) => {
      const row = this.page * this.size + at + 1;
      const line = byId(`row-${id}`) ?? this.body.insertBefore(this.line(id), this.body.rows[at] ?? null);
      line.className = heldOut.includes(id) ? "held-out" : "";
      line.firstChild.textContent = row;
      byId(`remove-${id}`).setAttribute("aria-label", say("workbench_table.remove_row", { row }));
      cells.forEach((text, column) => {
        const input = byId(`cell-${id}-${column}`);
        input.size = Math.min(Math.max(longest[column], CELL_WIDTH.least), CELL_WIDTH.most);
        input.setAttribute("aria-label", say("workbench_table.cell", { name: names[column], row }));
        showUnlessTyped(input, text);
      });
    });
  }

  line(row) {
    const cell = (_, column) => {
      const edit = () => this.ask({ action: "edit", kind: "cell", row, column, text: input.value });
      const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false };
      const input = make("input", { id: `cell-${row}-${column}`, ...plain, onchange: () => commit(input, edit) });
      return make("td", {}, typedInto(input));
    };
    const next = () => `#${line.nextSibling?.querySelector("button").id ?? "add-row"}`;
    const onclick = firstClick(() => this.ask({ action: "edit", kind: "remove", row }, next()));
    const remove = make("td", {}, make("button", { id: `remove-${row}`, onclick }, "×"));
    const line = make("tr", { id: `row-${row}` }, make("th"), this.table.names.map(cell), remove);
    return line;
  }

  refreshRole(name, column) {
    const isTarget = name === this.table.target;
    const given = isTarget ? "target" : ["ignore", "categorical"].find((role) => this.options[role]?.includes(name));
    const pair = (role) => [role, say(`workbench_column.${role}`)];
    const found = given ? pair("automatic") : ["automatic", this.table.kinds[column]];
    const others = isTarget ? [] : [found, pair("categorical"), pair("ignore")];
    setOptions(byId(`role-${column}`), [...others, pair("target")], given ?? "automatic");
    byId(`role-${column}`).setAttribute("aria-label", say("workbench_table.role", { name }));
  }

  async addRow() {
    if ((await this.ask({ action: "edit", kind: "add" })).error) return;
    const { rows } = this.table;
    if (document.activeElement.id !== "add-row" && document.activeElement !== document.body) return;
    this.turnTo(Math.floor((rows.length - 1) / this.size));
    focusOn(`#cell-${rows.at(-1)[0]}-0`);
  }

  async setRole(name, role) {
    const request = () => {
      const options = { ignore: [], categorical: [], ...this.options, target: role === "target" ? name : this.table.target };
      const leaving = role === "target" ? ["ignore"] : ["ignore", "categorical"]; // a target's numbers may be classes
      for (const list of leaving) options[list] = options[list].filter((other) => other !== name);
      if (role === "ignore" || role === "categorical") options[role].push(name);
      return { action: "options", options };
    };
    if ((await this.ask(request)).error) this.refresh();
  }
}
