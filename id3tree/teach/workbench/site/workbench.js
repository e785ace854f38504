"use strict";
// The workbench's page: it sends each request to Python, and shows and stores what comes back.

const FILES = {
  table: "table.csv",
  picture: "tree.svg",
  markdown: "solution.md",
  latex: "solution.tex",
  text: "solution.txt",
  rules: "rules.txt",
  model: "model.json",
  lesson: "lesson.html",
};
const MEDIA_TYPES = { csv: "text/csv", svg: "image/svg+xml", json: "application/json", html: "text/html" };

const preferred = [inLocalStorage("language"), ...navigator.languages.map((tag) => tag.split("-")[0]), "en"];
const state = { lang: preferred.find((lang) => lang in WORDS), tab: "table", view: null, busy: 0, loading: null };
let engine;
let queue = Promise.resolve();

const treeView = new TreeView(byId("picture"), select);
const rowForm = new RowForm(byId("try"), drawRow);
const nodePanel = new NodePanel(ask);
const settingsForm = new SettingsForm(ask);
const source = new Source(ask, (work) => inTurn(() => returnTo(work)));
const grid = new Grid(ask);
const versions = new Versions(() => inTurn(showLatest));

/** Tasks run one at a time, in the order that the reader asked for them. */
function inTurn(task) {
  setBusy(+1);
  const done = queue.then(task).finally(() => setTimeout(() => setBusy(-1))); // after whatever follows from it
  queue = done.catch(() => {});
  return done;
}

function setBusy(change) {
  state.busy += change;
  document.body.setAttribute("aria-busy", state.busy > 0);
}

/**
 * Resolves with Python's answer, once that is shown. A request that builds on the work is given as a function, which is
 * called in its turn. `next` selects what takes the focus, unless the reader has moved on meanwhile.
 */
function ask(request, next) {
  const focused = document.activeElement;
  if (request.action !== "threshold" && request.action !== "pruning") nodePanel.isTyped = false;
  return inTurn(async () => {
    const answer = await send(typeof request === "function" ? request() : request);
    const hasMovedOn = ![focused.id, ""].includes(document.activeElement.id);
    if (!next || answer.error || hasMovedOn) return answer;
    if (next === CANDIDATE) {
      byId("panel").scrollTop = 0;
      byId("splitting").scrollIntoView({ block: "nearest" }); // and so the candidates above it
    }
    focusOn(next);
    return answer;
  });
}

async function send(request) {
  const answer = await engine.ask({ ...request, lang: state.lang });
  if (answer.failure) answer.error = say("workbench.no_reason");
  const isStored = !answer.work || request.action === "restore" || (await versions.add(answer.work));
  await released;
  if (answer.error || answer.scores || answer.file) showError(isStored ? answer.error : say("workbench.not_stored"));
  if (answer.said && isStored) showError(answer.said, false);
  if (answer.scores) keepingFocus(() => showView(answer));
  else if (answer.panel) keepingFocus(() => drawPanel(answer.panel));
  if (answer.scores && state.tab === "try") await fetchWholeTree();
  return answer;
}

function showError(message, isWrong = true) {
  byId("error").classList.toggle("wrong", isWrong);
  byId("error").hidden = !message;
  byId("error").textContent = message ?? "";
}

/** What an answer leaves out is as it was. */
function showView(answer) {
  const earlier = state.view;
  const view = (state.view = { ...earlier, ...answer });
  document.querySelector("main").hidden = false;
  byId("loading").hidden = true;
  showHistory();
  enable("finish", view.can_finish);
  fill(byId("comparison"), comparison(view, ask));
  settingsForm.show(view.settings, view.introduction);
  byId("setup").textContent = settingsForm.summary();
  fill(byId("notices"), view.notices.map((notice) => make("p", { class: "verdict" }, notice)));
  source.show(view.table, view.work);
  const cellsOf = ({ work, table }) => JSON.stringify([work.source, work.layout, table.names]);
  if (answer.table) grid.show(view.table, view.work.options, !earlier || cellsOf(earlier) !== cellsOf(view));
  // A threshold that was typed for one feature means nothing for another.
  if (view.panel.field?.name !== nodePanel.panel?.field?.name) nodePanel.isTyped = false;
  drawTree(view.picture);
  drawPanel(view.panel);
  if (view.picture.selected !== earlier?.picture.selected) byId("panel").scrollTop = 0;
}

function showHistory() {
  const { list, undone, tables } = versions.history;
  enable("undo", list.length > 0);
  enable("redo", undone.length > 0);
  source.showOwn(tables);
}

function drawTree({ root, nodes, selected, classes, colours }) {
  Object.assign(shared, { classes, colours });
  treeView.draw({ root, node: (id) => nodes[id], isOpen: () => true, selected });
}

function drawPanel(panel) {
  const { picture, shows_own: showsOwn } = state.view;
  const place = treeView.places.find(({ id }) => id === picture.selected);
  if (place) nodePanel.show(place, panel, !showsOwn);
}

/** A node that waits for the student leads on to its candidates. */
function select(id) {
  const { route, open } = treeView.tree.node(id);
  openTab("panel");
  ask({ action: "select", route }, open && CANDIDATE);
}

async function fetchWholeTree() {
  const { root, nodes, fields, error } = await send({ action: "whole_tree" });
  if (error) return;
  state.wholeTree = { root, node: (id) => nodes[id], isOpen: () => true };
  rowForm.setFields(fields);
  drawRow();
}

function drawRow() {
  if (state.tab !== "try") return;
  const path = rowForm.follow(state.wholeTree);
  const marks = (id) => (path.includes(id) ? "taken" : "");
  keepingFocus(() => treeView.draw({ ...state.wholeTree, selected: path.at(-1), marks }));
}

function openTab(tab) {
  const wasTrying = state.tab === "try";
  showTab((state.tab = tab));
  if (tab === "try") inTurn(fetchWholeTree);
  else if (wasTrying) keepingFocus(() => drawTree(state.view.picture));
}

async function download(name) {
  const { file } = await ask({ action: "download", name });
  if (!file) return;
  const href = URL.createObjectURL(new Blob([file.text], { type: MEDIA_TYPES[name.split(".")[1]] }));
  make("a", { href, download: name }).click();
}

function speak(lang) {
  state.lang = document.documentElement.lang = byId("language").value = lang;
  shared.words = WORDS[lang];
  document.title = say("workbench.title");
  translate();
  if (state.loading) byId("loading-status").textContent = say(...state.loading);
}

function showLoading(key, blanks, share) {
  state.loading = [key, blanks];
  byId("loading-status").textContent = say(key, blanks);
  if (share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = share;
}

/** Show the stored work, which another tab may have made. If it cannot be opened, it still stays in the list. */
async function showLatest() {
  await versions.update();
  if (!state.view && !versions.history.list.length) await versions.takeOverLocalStorage();
  const work = versions.history.list.at(-1);
  const first = await send({ action: "restore", work: work ?? {} });
  const { error, failure } = first.error && work ? await send({ action: "restore", work: {} }) : first;
  if (error) showLoading("workbench.failed", { error: failure ?? error });
  else if (first.error) showError(say("workbench.not_restored", first));
  byId("progress").hidden = true;
}

/** Show a stored version, without whatever was typed and not accepted. Only then is the history changed. */
async function restore(work, changeHistory) {
  nodePanel.isTyped = false;
  if ((await send({ action: "restore", work })).error) return;
  await changeHistory();
  showHistory();
  for (const input of document.querySelectorAll("[data-typed][aria-invalid]")) revert(input);
}

/** The node where the undone move was made stays selected. */
async function undo() {
  await versions.update();
  const { list } = versions.history;
  if (list.length) await restore({ ...list.at(-2), selected: list.at(-1).selected }, () => versions.undo());
}

async function redo() {
  await versions.update();
  const work = versions.history.undone.at(-1);
  if (work) await restore(work, () => versions.redo());
}

const returnTo = (work) => restore(work, () => versions.add(work));

async function erase() {
  await versions.update(() => NO_HISTORY);
  await send({ action: "restore", work: {} });
  source.close();
  rowForm.setFields([]);
  grid.show(state.view.table, {}, true);
  openTab("table");
  focusOn("#bundled");
}

function start() {
  byId("progress").hidden = location.protocol === "file:";
  if (location.protocol === "file:") return showLoading("workbench.needs_a_host");
  showLoading("workbench.fetching");
  engine = new Engine(({ stage, share }) => showLoading(`workbench.${stage}`, {}, share));
  inTurn(showLatest);
}

onTab(openTab);
onPress("by-hand", () => {
  openTab("panel");
  ask({ action: "mark", route: [], kind: "open" }, CANDIDATE);
});
onPress("finish", () => ask({ action: "finish" }, '.node[aria-pressed="true"]'));
onPress("undo", () => inTurn(undo));
onPress("redo", () => inTurn(redo));
onPress("setup", () => {
  openTab("settings");
  focusOn("#set-algorithm");
});
onPress("afresh", () => confirm(say("workbench_files.sure")) && inTurn(erase));
byId("language").onchange = ({ target }) => {
  speak(target.value);
  inLocalStorage("language", state.lang);
  if (engine) ask({ action: "show" });
};
window.addEventListener("pageshow", () => speak(state.lang));

fill(byId("language"), ...Object.keys(WORDS).map((lang) => new Option(WORDS[lang]["workbench.own_name"], lang)));
for (const [kind, name] of Object.entries(FILES)) {
  const attributes = { id: `download-${kind}`, "data-say": `workbench_files.${kind}`, onclick: () => download(name) };
  byId("downloads").append(make("button", attributes));
}
speak(state.lang);
showTab(state.tab);
start();
