"use strict";
// Keeps each version of the work in this browser, apart from that of any other workbench on the same host.

const STORAGE_NAME = `id3tree ${new URL(".", location.href).pathname}`;
const MOST_VERSIONS = 100; // that Undo can go back through

const finished = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/**
 * `list` has the versions of the work, oldest first, and ends with the one on show. `undone` has those that Redo brings
 * back. `tables` has each of the student's own tables as it was left, so that neither Undo nor a new table loses one.
 */
const NO_HISTORY = { list: [], undone: [], tables: [] };

/** All tabs add to one history, so that none can overwrite another's work. */
class Versions {
  /** `onChange` is called when another tab has changed the history. */
  constructor(onChange) {
    this.history = NO_HISTORY;
    this.tabs = new BroadcastChannel(STORAGE_NAME);
    this.tabs.onmessage = onChange;
  }

  /** Read, change and write the history in one transaction. Returns false if it can be kept only in this page's memory. */
  async update(change) {
    let changed;
    try {
      const transaction = (await this.database()).transaction("work", change ? "readwrite" : "readonly");
      const store = transaction.objectStore("work");
      const stored = (await finished(store.get("versions"))) ?? [];
      if (!this.isUnsaved) this.history = Array.isArray(stored) ? historyOf(stored) : stored;
      if (!change) return true;
      store.put((changed = change(this.history)), "versions");
      await finished(transaction, "oncomplete");
      this.tabs.postMessage("changed");
      this.isUnsaved = false;
    } catch {
      this.isUnsaved ||= Boolean(change);
    }
    this.history = changed ?? change?.(this.history) ?? this.history;
    return !this.isUnsaved;
  }

  database() {
    if (this.opening) return this.opening;
    const request = indexedDB.open(STORAGE_NAME);
    request.onupgradeneeded = () => request.result.createObjectStore("work");
    return (this.opening = finished(request));
  }

  /** An earlier workbench in this folder kept one table in local storage, with the versions of its work. */
  async takeOverLocalStorage() {
    const { table, works } = inLocalStorage("work") ?? {};
    if (!table) return;
    const { origin, names, columns, sep } = table.sheet;
    const rows = [names, ...columns[0].map((_, row) => columns.map((cells) => cells[row]))];
    const text = rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(sep)).join("\n");
    const options = { ...table.roles, decimal: table.conventions.decimal, date_order: table.conventions.date_order };
    const kept = { source: { name: origin, text }, layout: { sep, header: true }, options, edits: [] };
    const list = works.map(({ settings, plan, selected }) => ({ ...kept, setup: settings, plan, selected }));
    if (await this.update(() => historyOf(list))) inLocalStorage("work", null);
  }

  add(work) {
    const source = JSON.stringify(work.source);
    return this.update(({ list, tables }) => {
      // A file is large. Versions that share the same object are stored with one copy of it.
      const sources = new Set([...list, ...tables].map((version) => version.source));
      const added = { ...work, source: [...sources].find((other) => JSON.stringify(other) === source) ?? work.source };
      const kept = [...list, added].slice(-MOST_VERSIONS - 1);
      return { list: kept, undone: [], tables: ownTables([...tables, ...list.slice(-1), added]) };
    });
  }

  undo() {
    return this.update(({ list, undone, tables }) => ({ list: list.slice(0, -1), undone: [...undone, ...list.slice(-1)], tables }));
  }

  redo() {
    return this.update(({ list, undone, tables }) => ({ list: [...list, ...undone.slice(-1)], undone: undone.slice(0, -1), tables }));
  }
}

const historyOf = (list) => ({ ...NO_HISTORY, list, tables: ownTables(list) });

/** The last version of each table. An example is the student's own once they have edited it, or grown its tree. */
function ownTables(versions) {
  const latest = new Map(versions.map((version) => [version.source, version]));
  return [...latest.values()].filter(({ source, edits, plan }) => !source.example || edits.length || plan.length);
}

/** Get a value, having set it if one is given. Null if there is none, or if the browser allows no storage. */
function inLocalStorage(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`${STORAGE_NAME} ${name}`, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(`${STORAGE_NAME} ${name}`));
  } catch {
    return null;
  }
}
