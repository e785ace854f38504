"use strict";
// Keeps each version of the work in this browser, apart from that of any other workbench on the same host.

const STORAGE_NAME = `id3tree ${new URL(".", location.href).pathname}`;
const MOST_VERSIONS = 100; // of those before that, only the last version of each table is kept

const finished = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** The versions of the work, oldest first. All tabs add to one list, so that none can overwrite another's work. */
class Versions {
  /** `onChange` is called when another tab has changed the list. */
  constructor(onChange) {
    this.list = [];
    this.tabs = new BroadcastChannel(STORAGE_NAME);
    this.tabs.onmessage = onChange;
  }

  /** Read, change and write the list in one transaction. Returns false if it can be kept only in this page's memory. */
  async update(change) {
    let changed;
    try {
      const transaction = (await this.database()).transaction("work", change ? "readwrite" : "readonly");
      const store = transaction.objectStore("work");
      const stored = await finished(store.get("versions"));
      if (!this.isUnsaved) this.list = stored ?? [];
      if (!change) return true;
      store.put((changed = change(this.list)), "versions");
      await finished(transaction, "oncomplete");
      this.tabs.postMessage("changed");
      this.isUnsaved = false;
    } catch {
      this.isUnsaved ||= Boolean(change);
    }
    this.list = changed ?? change?.(this.list) ?? this.list;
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
    if (await this.update(() => list)) inLocalStorage("work", null);
  }

  add(work) {
    const source = JSON.stringify(work.source);
    return this.update((list) => {
      // A file is large. Versions that share the same object are stored with one copy of it.
      const known = [...new Set(list.map((version) => version.source))].find((other) => JSON.stringify(other) === source);
      const all = [...list, { ...work, source: known ?? work.source }];
      const isBuiltOn = (version, next) => next.source === version.source && next.edits.length >= version.edits.length;
      return all.filter((version, at) => at >= all.length - MOST_VERSIONS || !isBuiltOn(version, all[at + 1]));
    });
  }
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
