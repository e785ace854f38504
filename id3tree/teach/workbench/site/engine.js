"use strict";
// The page's end of the line to Python, which runs in worker.js.

class Engine {
  constructor(onProgress) {
    this.waiting = new Map();
    this.asked = 0;
    this.worker = new Worker("id3tree-workbench/worker.js", { type: "module" });
    this.worker.onmessage = ({ data }) => (data.progress ? onProgress(data.progress) : this.settle(data.id, data.answer));
    this.worker.onerror = ({ message }) => {
      this.failure = { error: message ?? "worker.js" };
      for (const id of this.waiting.keys()) this.settle(id, this.failure);
    };
  }

  /** Resolves with the answer, which may be {error}. */
  async ask(request) {
    if (this.failure) return this.failure;
    const id = this.asked++;
    this.worker.postMessage({ id, request });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  settle(id, answer) {
    this.waiting.get(id)(answer);
    this.waiting.delete(id);
  }
}
