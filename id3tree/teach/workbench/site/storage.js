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

/** The language that the reader picked. It is needed at once, so it is in local storage, if the browser allows any. */
function storedLanguage(picked) {
  try {
    if (picked) localStorage.setItem(`${STORAGE_NAME} language`, JSON.stringify(picked));
    return JSON.parse(localStorage.getItem(`${STORAGE_NAME} language`));
  } catch {
    return null;
  }
}
