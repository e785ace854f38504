"use strict";
// Keeps the work in this browser, apart from that of any other workbench on the same host.

const STORAGE_KEY = `id3tree ${new URL(".", location.href).pathname}`;

/** Null if there is none, or if the browser allows no storage. */
function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(`${STORAGE_KEY} ${name}`));
  } catch {
    return null;
  }
}

/** Whether the browser took it. */
function store(name, value) {
  try {
    localStorage.setItem(`${STORAGE_KEY} ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
