"use strict";
// The selected node: its candidates and working, as in the lesson, and the moves that can be made there.

/** `ask(request)` sends a request about this node. `canMove` is false in the algorithm's own tree. */
function nodePanel({ id, node, parent, branch }, panel, canMove, ask) {
  const button = (name, words, request, kind) =>
    make("button", { id: name, class: kind, onclick: firstClick(() => ask(request())) }, words);
  const mark = (kind) => button(`mark-${kind}`, say(`workbench_move.${kind}`), () => ({ action: "mark", kind }));

  const thresholds = panel.trial?.curve;
  const valueAt = (point) => point.value ?? point.text;
  const best = thresholds && valueAt(thresholds.points[thresholds.best]);
  const split = () => {
    const threshold = thresholds && field.value !== best ? field.value : null;
    return { action: "split", column: panel.feature.column, threshold };
  };
  const onkeydown = ({ key, isComposing }) => key === "Enter" && !isComposing && ask(split());
  const attributes = { id: "threshold", type: "text", value: best, autocomplete: "off", onkeydown };
  const field = make("input", { ...attributes, "aria-label": say("page.threshold") });
  const splitting = panel.trial &&
    !panel.is_given && [
      button("split", say("page.split_on", { name: panel.feature.name }), split, "primary"),
      thresholds && make("label", {}, "≤ ", field),
    ];
  const moves = [!node.open && mark("open"), (node.open || node.children) && mark("leaf"), mark("algorithm")];
  const isSettled = !panel.lines.length && !node.open;

  const pruning = panel.has_pruning && pruningDetails(panel.pruned, ask);
  return [
    nodeHeading(id, parent?.node.tests[branch], { ...node, contents: panel.contents }),
    panel.why && block(panel.why),
    panel.pruned && pruning,
    panel.as_grown && [make("h3", {}, say("page.as_grown")), block(panel.as_grown)],
    panel.impurity.map(block),
    scoreboard(panel, panel.chosen, (trial) => ask({ action: "trial", trial })),
    canMove && splitting && make("div", { id: "splitting", class: "buttons" }, splitting),
    canMove && !isSettled && make("div", { id: "moves", class: "buttons" }, moves),
    panel.notes.map(block),
    !panel.pruned && pruning,
    panel.trial && trialWorking(panel.trial, (point) => (field.value = valueAt(point))),
    panel.rows && rowList(...panel.rows),
  ];
}

/** Pruning's arithmetic takes a while to find, so it is asked for only when it is opened. */
function pruningDetails(isOpen, ask) {
  const step = ({ note, name, rule, sums }, at) => [
    make("p", { class: "verdict" }, note),
    folded(`rule-${at}`, say("page.rule", { method: name }), rule.map(block)),
    folded(`sums-${at}`, say("workbench.sums"), sums.map(block)),
  ];
  const steps = make("div");
  const ontoggle = async ({ target }) => {
    if (target.open && target.isConnected) fill(steps, (await ask({ action: "pruning" })).pruning?.map(step));
  };
  const summary = make("summary", {}, say("workbench.in_pruning"));
  return make("details", { id: "pruning", open: isOpen ? "" : null, ontoggle }, summary, steps);
}
