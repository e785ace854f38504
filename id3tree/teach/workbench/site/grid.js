"use strict";
// The table, a page at a time, with a field for each cell.

const CELLS_ON_A_PAGE = 600;
const MOST_ROWS_ON_A_PAGE = 25;
const CELL_WIDTH = { least: 4, most: 18 }; // characters

class Grid {
  constructor(ask) {
    Object.assign(this, { ask, page: 0 });
  }

  /** An edit changes only the cells' values, so that the reader can go on typing in the next cell. */
  show(table, about) {
    const { names, lines, origin } = table.sheet;
    const shape = JSON.stringify([names, lines.length, origin, table.roles, shared.words["workbench.title"]]);
    if (origin !== this.table?.sheet.origin) this.page = 0;
    Object.assign(this, { table, about, size: Math.min(MOST_ROWS_ON_A_PAGE, Math.ceil(CELLS_ON_A_PAGE / names.length)) });
    if (shape !== this.shape) this.draw();
    this.shape = shape;
    this.refresh();
  }

  draw() {
    const { names, lines } = this.table.sheet;
    const pages = Math.ceil(lines.length / this.size);
    this.page = Math.min(this.page, pages - 1);
    const span = (page) => [page * this.size, Math.min((page + 1) * this.size, lines.length)];
    const [first, end] = span(this.page);
    this.rows = Array.from({ length: end - first }, (_, at) => first + at);
    const pageOption = (_, page) => make("option", { value: page }, this.pageName(...span(page)));
    const onchange = ({ target }) => this.turnTo(Number(target.value));
    const pager = make("select", { id: "page", "aria-label": say("workbench_table.page"), onchange });
    fill(pager, Array.from({ length: pages }, pageOption)).value = this.page;
    const target = make("select", { id: "target", onchange: ({ target }) => this.setRole(target.value, "target") });
    const heading = names.map((name, column) => make("th", {}, name, this.roleMenu(name, column)));
    const left = byId("cells")?.scrollLeft ?? 0;
    fill(
      byId("grid"),
      make("p", { id: "summary" }),
      make("label", {}, say("workbench_table.target"), " ", fill(target, ...names.map((n) => new Option(n, n)))),
      make("div", { id: "notes" }),
      make("div", { id: "cells" }, make("table", {}, make("tr", {}, make("td"), heading), this.rows.map(this.line, this))),
      make(
        "div",
        { class: "buttons" },
        pages > 1 && pager,
        make("button", { id: "add-row", onclick: () => this.addRow() }, say("workbench_table.add_row")),
      ),
      make("p", { id: "footnotes", class: "soft" }),
    );
    byId("cells").scrollLeft = left;
  }

  pageName(first, end) {
    return say("workbench_table.rows", { first: first + 1, last: end });
  }

  turnTo(page) {
    this.page = page;
    keepingFocus(() => this.draw());
    this.refresh();
  }

  roleMenu(name, column) {
    const onchange = ({ target }) => this.setRole(name, target.value);
    return make("select", { id: `role-${column}`, "aria-label": say("workbench_table.role", { name }), onchange });
  }

  line(row) {
    const cell = (name, column) => {
      const attributes = {
        id: `cell-${row}-${column}`,
        type: "text",
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: false,
        "aria-label": say("workbench_table.cell", { name, row: row + 1 }),
        oninput: ({ target }) => (target.dataset.typing = true),
        onblur: ({ target }) => delete target.dataset.typing,
        onchange: ({ target }) => this.edit(target, row, column),
      };
      return make("td", {}, make("input", attributes));
    };
    const label = say("workbench_table.remove_row", { row: row + 1 });
    const onclick = firstClick(() => this.ask({ action: "remove_row", row }, true));
    const remove = make("button", { id: `remove-${row}`, title: label, "aria-label": label, onclick }, "×");
    const cells = this.table.sheet.names.map(cell);
    return make("tr", { id: `row-${row}` }, make("th", {}, String(row + 1)), cells, make("td", {}, remove));
  }

  refresh() {
    const { table, about } = this;
    const held = new Set(about.held_out);
    byId("summary").textContent = about.summary;
    byId("target").value = table.roles.target;
    fill(byId("notes"), ...about.notes.map((note) => make("p", { class: "soft" }, note)));
    const footnotes = [held.size && say("workbench_table.held_out"), about.limits, about.credit];
    byId("footnotes").textContent = footnotes.filter(Boolean).join(" ");
    for (const row of this.rows) byId(`row-${row}`).className = held.has(row) ? "held-out" : "";
    table.sheet.columns.forEach((cells, column) => {
      this.refreshRole(column);
      const longest = Math.max(...this.rows.map((row) => cells[row].length));
      for (const row of this.rows) {
        const input = byId(`cell-${row}-${column}`);
        input.size = Math.min(Math.max(longest, CELL_WIDTH.least), CELL_WIDTH.most);
        if (input.dataset.typing) continue;
        input.value = cells[row];
        input.removeAttribute("aria-invalid");
      }
    });
  }

  refreshRole(column) {
    const { roles, sheet } = this.table;
    const name = sheet.names[column];
    const given = ["target", "ignore", "categorical"].find((role) => [roles[role]].flat().includes(name));
    const option = (role) => new Option(say(`workbench_column.${role}`), role);
    const found = given ? option("automatic") : new Option(this.about.kinds[column], "automatic");
    const others = name === roles.target ? [] : [found, option("categorical"), option("ignore")];
    fill(byId(`role-${column}`), others, option("target")).value = given ?? "automatic";
  }

  /** A cell that is refused keeps its text, to be mended, until the table is next shown. */
  async edit(input, row, column) {
    const text = input.value;
    delete input.dataset.typing;
    if (!(await this.ask({ action: "edit", row, column, text })).error) return;
    input.setAttribute("aria-invalid", true);
    if (!input.dataset.typing) input.value = text;
  }

  async addRow() {
    if ((await this.ask({ action: "add_row" })).error) return;
    const row = this.table.sheet.lines.length - 1;
    this.turnTo(Math.floor(row / this.size));
    byId(`cell-${row}-0`).focus();
  }

  async setRole(name, role) {
    const { target, ...lists } = this.table.roles;
    const leaving = role === "target" ? ["ignore"] : ["ignore", "categorical"]; // a target's numbers may be classes
    for (const list of leaving) lists[list] = lists[list].filter((other) => other !== name);
    lists[role]?.push(name);
    const { error } = await this.ask({ action: "roles", target: role === "target" ? name : target, ...lists });
    if (error) this.refresh();
  }
}
