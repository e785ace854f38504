"use strict";
// The selected node: its candidates and working, as in the lesson, and the moves that can be made there.

// What takes the focus, in order of preference: at a node that waits for a move, and after the move.
const CANDIDATE = '#scores [aria-pressed="true"], #mark-leaf';
const NEXT_MOVE = '.node.waiting, .node[aria-pressed="true"]';

/** The bar with the threshold stays in place while the rest is redrawn, so that nothing disturbs the reader's typing. */
class NodePanel {
  constructor(ask) {
    this.ask = (request, next) => ask({ ...request, route: this.route }, next);
    this.button = make("button", { id: "split", class: "primary", onclick: firstClick(() => this.split()) });
    this.label = make("label");
    this.bar = make("div", { id: "splitting", class: "buttons" }, this.button, this.label);
    [this.above, this.below] = [make("div"), make("div")];
    fill(byId("panel"), this.above, this.bar, this.below);
  }

  /** `canMove` is false in the algorithm's own tree. */
  show({ id, node, parent, branch }, panel, canMove) {
    const { trial, field } = panel;
    Object.assign(this, { route: node.route, panel });
    this.curve = trial?.curve && new Curve(trial.curve, ({ x }) => writeField(field, this.input, x));
    this.bar.hidden = !canMove || !trial || (panel.is_given && !this.curve);
    this.button.textContent = trial && say("page.split_on", this.curve ? field : trial);
    this.label.hidden = !this.curve;
    if (this.curve) this.showThreshold(field, panel.threshold ?? trial.curve.points[trial.curve.best].x);
    if (this.curve && panel.is_given) this.markThreshold();

    const mark = (kind) => {
      const onclick = firstClick(() => this.ask({ action: "mark", kind }, NEXT_MOVE));
      return make("button", { id: `mark-${kind}`, onclick }, say(`workbench_move.${kind}`));
    };
    const onMissing = () => this.ask({ action: "split", column: field.column, threshold: "missing" }, NEXT_MOVE);
    const splitOnMissing =
      trial?.curve?.has_on_missing &&
      make("button", { id: "on-missing", onclick: firstClick(onMissing) }, say("workbench_move.on_missing", field));
    const moves = [splitOnMissing, !node.open && mark("open"), (node.open || node.children) && mark("leaf"), mark("algorithm")];
    const isSettled = !panel.lines.length && !node.open && !node.unfit;
    const pruning = panel.has_pruning && this.pruningDetails(panel.pruned);
    fill(
      this.above,
      nodeHeading(id, parent?.node.tests[branch], { ...node, contents: panel.contents }),
      node.unfit?.map((text) => make("p", { class: "verdict wrong unfit" }, text)),
      panel.why && block(panel.why),
      panel.pruned && pruning,
      panel.as_grown && [make("h3", {}, say("page.as_grown")), block(panel.as_grown)],
      panel.impurity.map(block),
      scoreboard(panel, panel.chosen, (at) => this.ask({ action: "trial", trial: at })),
    );
    fill(
      this.below,
      canMove && !isSettled && make("div", { id: "moves", class: "buttons" }, moves),
      this.curve?.element,
      panel.notes.map(block),
      !panel.pruned && pruning,
      trial && trialWorking(trial),
      panel.rows && rowList(...panel.rows),
    );
  }

  /** The suggestion gives way to anything that was typed while it was being worked out. */
  showThreshold(field, suggested) {
    const kind = JSON.stringify([field.values, field.time]);
    if (kind !== this.kind) {
      const onkeydown = ({ key, isComposing }) => key === "Enter" && !isComposing && !field.values && this.split();
      this.input = inputFor(field, { id: "threshold", onkeydown, oninput: () => this.onTyping() });
      Object.assign(this, { kind, isTyped: false });
      fill(this.label, "≤ ", this.input);
    }
    this.input.setAttribute("aria-label", say("page.threshold"));
    if (this.isTyped) this.onTyping();
    else writeField(field, this.input, suggested);
  }

  onTyping() {
    this.isTyped = true;
    this.markThreshold();
  }

  /** Move the curve's mark to the threshold in the field. */
  async markThreshold() {
    const { curve, panel } = this;
    const threshold = readField(panel.field, this.input);
    if (!Number.isFinite(threshold)) return;
    const { point } = await this.ask({ action: "threshold", column: panel.field.column, threshold });
    if (curve !== this.curve || threshold !== readField(panel.field, this.input)) return;
    if (point) curve.show(point);
    else fill(curve.readout, make("b", {}, say("workbench.no_such_threshold")), make("div", { class: "sides" }));
  }

  split() {
    const { field } = this.panel;
    const threshold = this.curve ? readField(field, this.input) : null;
    if (this.curve && !Number.isFinite(threshold)) return showError(unreadable(field));
    this.ask({ action: "split", column: field.column, threshold }, NEXT_MOVE);
  }

  /** Pruning's arithmetic takes a while to find, so it is asked for only when it is opened. */
  pruningDetails(isOpen) {
    const step = ({ note, name, rule, sums }, at) => [
      make("p", { class: "verdict" }, note),
      folded(`rule-${at}`, say("page.rule", { method: name }), rule.map(block)),
      folded(`sums-${at}`, say("workbench.sums"), sums.map(block)),
    ];
    const steps = make("div");
    const ontoggle = async ({ target }) => {
      if (target.open && target.isConnected) fill(steps, (await this.ask({ action: "pruning" })).pruning?.map(step));
    };
    const summary = make("summary", { id: "pruning-title" }, say("workbench.in_pruning"));
    return make("details", { id: "pruning", open: isOpen ? "" : null, ontoggle }, summary, steps);
  }
}
