"use strict";
// The parts of a node's panel.

function nodeHeading(id, test, { contents, bar: shares }) {
  const title = say("page.node", { node: id, test: test ?? say("page.root") });
  return [make("h2", {}, title), make("p", {}, contents), bar(shares)];
}

/** The candidates and their scores. Each name is a button that asks for its working. */
function scoreboard({ heading, lines, lengths }, chosen, onChoose) {
  const withButtons = lines.map(([name, ...figures], at) => {
    const style = `--length:${100 * lengths[at]}%`;
    const onclick = firstClick(() => onChoose(at));
    const attributes = { id: `trial-${at}`, style, "aria-pressed": at === chosen, onclick };
    return [make("button", attributes, name), ...figures];
  });
  return lines.length > 0 && make("div", { id: "scores" }, table([heading, ...withButtons]));
}

function trialWorking({ name, table: counts, sums }) {
  return [make("h3", {}, say("page.working_for", { name })), table(counts), sums.map(block)];
}

/** `lines` has the cells of each row that is `shown`. */
function rowList({ title, shown, parts }, { heading, lines }) {
  const cells = shown.map((row, at) => [...lines[row], ...(parts ? [parts[at]] : [])]);
  return folded("rows", title, table([[...heading, ...(parts ? [say("page.part")] : [])], ...cells]));
}
