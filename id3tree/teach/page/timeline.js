"use strict";
// The lesson's steps, and the tree as it stands at each.

const OUTCOMES = { kept: "lesson_page.kept", cut: "lesson_page.cut", raised: "lesson_page.raised" };

class Timeline {
  constructor(data) {
    this.data = data;
    this.steps = data.timeline;
    this.last = this.steps.length - 1;
    this.splits = this.steps.filter(({ kind }) => kind === "split");
    const node = (id) => ({ ...(this.steps.at(-1).kind === "end" ? {} : data.grown[id]), ...data.final.nodes[id] });
    this.finalTree = { root: data.final.root, node, isOpen: () => true };
  }

  decision(step) {
    return this.data.decisions[this.steps[step].at];
  }

  stepOfSplit(node) {
    return this.steps.findIndex((step) => step.node === node);
  }

  stepOfDecision(at) {
    return this.steps.findIndex((step) => step.at === at);
  }

  /** The node that a step is about. */
  subject(step) {
    return this.steps[step].node ?? this.decision(step)?.node ?? this.tree(step).root;
  }

  /** A decision is shown on the tree that it was made about, so its change appears with the next step. */
  tree(step) {
    if (this.steps[step].kind === "end") return this.finalTree;
    const past = this.steps.slice(0, step + 1);
    const [opened, isGrown] = [new Set(past.map(({ node }) => node)), past.some(({ kind }) => kind === "rest")];
    const [changed, heirs] = [{}, new Map()];
    for (const { kind, at } of past.slice(0, -1)) {
      if (kind !== "decision") continue;
      const decision = this.data.decisions[at];
      Object.assign(changed, decision.changed);
      if (decision.heir !== null) heirs.set(decision.node, decision.heir);
    }
    const standing = (id) => (heirs.has(id) ? standing(heirs.get(id)) : id);
    const node = (id) => {
      const found = changed[id] ?? this.data.grown[id];
      return found.children && heirs.size ? { ...found, children: found.children.map(standing) } : found;
    };
    return { root: standing(0), node, isOpen: (id) => isGrown || opened.has(id) };
  }

  status(step) {
    const { kind, node, at } = this.steps[step];
    if (kind === "start") return say(this.splits.length ? "lesson_page.opening" : "lesson_page.only_a_leaf");
    if (kind === "rest") return say("lesson_page.rest");
    if (kind === "end") return this.data.final.outcome[0];
    if (kind === "split") {
      const number = this.splits.indexOf(this.steps[step]) + 1;
      return say("lesson_page.split", { number, total: this.splits.length, name: this.data.grown[node].title });
    }
    const { name, outcome } = this.data.decisions[at];
    return say(OUTCOMES[outcome], { method: name, number: at + 1, total: this.data.decisions.length });
  }

  /** Where the reader can skip to, as [step, name]: each level, the start of each method, and each cut. */
  landmarks() {
    const seen = new Set();
    const isNew = (name) => !seen.has(name) && seen.add(name);
    return this.steps.flatMap(({ kind, level }, step) => {
      const decision = this.decision(step);
      const names = [
        kind === "split" && isNew(level) && say("lesson_page.level", { level }),
        kind === "rest" && say("lesson_page.whole_tree"),
        decision && isNew(decision.name) && decision.name,
        decision && decision.outcome !== "kept" && `✂ ${decision.title}`,
        kind === "end" && say("lesson_page.pruned_tree"),
      ];
      return names.filter(Boolean).map((name) => [step, name]);
    });
  }
}
