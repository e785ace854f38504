"use strict";
// The lesson page: its state, and the controls that change it.

const data = JSON.parse(byId("data").textContent);
Object.assign(shared, { words: data.words, classes: data.classes, colours: data.colours });

const state = {
  checksum: byId("data").dataset.checksum, // a page that is written anew must not resume the old one's state
  step: 0,
  node: 0, // the selected one
  trial: null, // the candidate whose working is shown; null for the split that was made
  tab: "panel",
  quiz: null,
  reviewing: false, // whether a finished quiz is showing a node's working, in place of the result
};
const timeline = new Timeline(data);
const treeView = new TreeView(byId("picture"), (node) => actions.select(node));
const rowForm = new RowForm(byId("try"), drawRow);

const actions = {
  select: (node) => update({ node, trial: null, tab: "panel", reviewing: true }),
  showTrial: (trial) => update({ trial }, false),
  goTo: (step) => update({ step, node: timeline.subject(step), trial: null, tab: "panel", quiz: null }),
  finish: () => update({ step: timeline.last, node: timeline.tree(timeline.last).root, trial: null, tab: "panel" }),
  startQuiz: () => ask(0, []),
  review: (node) => actions.select(node),
  result: () => update({ reviewing: false }),
  pick(option) {
    const { at, picks } = state.quiz;
    const { trial } = data.questions[at].options[option];
    update({ quiz: { at, picks: [...picks, option] }, step: state.step + 1, trial });
    byId("next").focus({ preventScroll: true });
  },
};
const panel = new Panel(data, timeline, actions);

/** Show the tree just before a question's split; or after the last question, as far as it was asked about. */
function ask(at, picks) {
  const { node } = data.questions[at] ?? data.questions.at(-1);
  const step = timeline.stepOfSplit(node) - (at < data.questions.length ? 1 : 0);
  update({ quiz: { at, picks }, step, node, trial: null, tab: "panel", reviewing: false });
  if (document.hasFocus()) focusOn("#pick-0, #result button");
}

function update(changes, toTop = true) {
  Object.assign(state, changes);
  keepingFocus(draw, "#panel button, #next");
  if (toTop) byId("panel").scrollTop = 0;
  try {
    history.replaceState(state, ""); // for a reader who leaves and comes back
  } catch {
    // Some frames and browsers refuse. The page then starts afresh on return.
  }
}

function draw() {
  const quiz = state.quiz && new Quiz(data, state.quiz);
  showTab(state.tab);
  drawControls(quiz);
  if (state.tab === "try") return drawRow();
  const removed = new Set(quiz ? [] : timeline.decision(state.step)?.removed);
  const tree = timeline.tree(quiz && timeline.decision(state.step) ? state.step + 1 : state.step);
  const isOpen = (id) => tree.isOpen(id) && !(quiz?.question?.node === id && !quiz.answer);
  treeView.draw({ ...tree, isOpen, selected: state.node, marks: (id) => (removed.has(id) ? "removed" : "") });
  const place = treeView.places.find(({ id }) => id === state.node) ?? treeView.places[0];
  fill(byId("panel"), panel.contents(state, place, quiz));
}

function drawControls(quiz) {
  const isAsking = Boolean(quiz) && !quiz.isOver;
  byId("quiz").checked = Boolean(quiz);
  document.body.classList.toggle("asking", isAsking);
  byId("status").textContent = quiz ? quiz.status() : timeline.status(state.step);
  byId("next").textContent = isAsking ? quiz.nextLabel() : say("lesson_page.next");
  byId("skip").value = "";
  for (const id of ["back", "finish", "skip"]) byId(id).hidden = Boolean(quiz);
  enable("restart", quiz ? quiz.picks.length : state.step);
  enable("back", !quiz && state.step);
  enable("next", quiz ? quiz.answer : state.step < timeline.last);
  enable("finish", state.step < timeline.last);
  enable("tab-try", !quiz);
}

function drawRow() {
  const path = rowForm.follow(timeline.finalTree);
  treeView.draw({ ...timeline.finalTree, selected: path.at(-1), marks: (id) => (path.includes(id) ? "taken" : "") });
}

onPress("restart", () => (state.quiz ? actions.startQuiz() : actions.goTo(0)));
onPress("back", () => actions.goTo(state.step - 1));
onPress("next", () => (state.quiz ? ask(state.quiz.at + 1, state.quiz.picks) : actions.goTo(state.step + 1)));
onPress("finish", actions.finish);
onTab((tab) => update(tab === "try" ? { tab, step: timeline.last, node: data.final.root, trial: null } : { tab }));
byId("skip").onchange = ({ target }) => {
  actions.goTo(Number(target.value));
  byId("next").focus({ preventScroll: true });
};
byId("quiz").onchange = ({ target }) => (target.checked ? actions.startQuiz() : actions.goTo(state.step));
byId("quiz").disabled = !data.questions.length;
document.addEventListener("keydown", (event) => {
  const id = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
  const usesArrows = event.target.closest("input:not([type=checkbox]), select, .scroll:focus, #viewport:focus");
  if (!id || usesArrows || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  byId(id).click();
});

fill(
  byId("skip"),
  make("option", { value: "", disabled: "" }, say("lesson_page.skip")),
  timeline.landmarks().map(([value, name]) => make("option", { value }, name)),
);
rowForm.setFields(data.final.fields);
translate();
if (history.state?.checksum === state.checksum) update(history.state);
else if (data.quiz) actions.startQuiz();
else actions.goTo(0);
