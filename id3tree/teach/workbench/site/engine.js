"use strict";
// The page's end of the line to Python, which runs in worker.js.

const SITE = new URL("id3tree-workbench/", location.href).href;

/** A browser runs a worker only if its host calls it JavaScript, which on Windows `http.server` may not. A blob says so. */
async function startWorker() {
  const response = await fetch(`${SITE}worker.js`, { cache: "no-cache" });
  const script = new Blob([await response.text()], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), { type: "module", name: SITE });
}

class Engine {
  constructor(onProgress) {
    this.waiting = new Map();
    this.asked = 0;
    const fail = ({ message }) => {
      this.failure = { failure: message ?? "worker.js" };
      for (const id of this.waiting.keys()) this.settle(id, this.failure);
    };
    const onmessage = ({ data }) => (data.progress ? onProgress(data.progress) : this.settle(data.id, data.answer));
    this.worker = startWorker().then((worker) => Object.assign(worker, { onmessage, onerror: fail }), fail);
  }

  /** Resolves with the answer. That may be {error}, for the reader, or {failure}, which is a fault of the program. */
  async ask(request) {
    const worker = await this.worker;
    if (this.failure) return this.failure;
    const id = this.asked++;
    worker.postMessage({ id, request });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  settle(id, answer) {
    this.waiting.get(id)(answer);
    this.waiting.delete(id);
  }
}
