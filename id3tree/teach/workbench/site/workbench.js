"use strict";
// The workbench's page: it sends each request to Python, and shows and stores what comes back.

const FILES = {
  picture: "tree.svg",
  markdown: "solution.md",
  latex: "solution.tex",
  text: "solution.txt",
  rules: "rules.txt",
  model: "model.json",
  lesson: "lesson.html",
};
const MEDIA_TYPES = { svg: "image/svg+xml", json: "application/json", html: "text/html" };

const preferred = [stored("language"), ...navigator.languages.map((tag) => tag.split("-")[0]), "en"];
const state = { lang: preferred.find((lang) => lang in WORDS), tab: "table", view: null, busy: 0, loading: null };
let engine;

const treeView = new TreeView(byId("picture"), (node) => ask({ action: "select", node }, true).then(() => openTab("panel")));
const rowForm = new RowForm(byId("try"), tryRow);
const source = new Source(ask);
const grid = new Grid(ask);

/** A request that names a node or a row `isOfThisView`: Python ignores it if the work has changed since. */
async function ask(request, isOfThisView = false) {
  setBusy(+1);
  const revision = isOfThisView ? state.view.revision : undefined;
  const answer = await engine.ask({ ...request, lang: state.lang, revision });
  try {
    if (answer.error || answer.scores || answer.file) showError(answer.error);
    if (answer.scores) keepingFocus(() => showView(answer));
    else if (answer.panel) keepingFocus(() => drawPanel(answer.panel));
  } finally {
    setBusy(-1);
  }
  return answer;
}

function setBusy(change) {
  state.busy += change;
  document.body.setAttribute("aria-busy", state.busy > 0);
}

function showError(message) {
  byId("error").hidden = !message;
  byId("error").textContent = message ?? "";
}

function showView(view) {
  const earlier = state.view;
  state.view = view = { table: earlier?.table, ...view };
  document.querySelector("main").hidden = false;
  byId("loading").hidden = true;
  enable("undo", view.can_undo);
  enable("finish", view.can_finish);
  byId("set-aside").hidden = !view.set_aside;
  byId("set-aside").textContent = view.set_aside;
  fill(byId("comparison"), comparison(view, ask));
  fill(byId("settings"), settingsForm(view, ask));
  source.draw(view.about);
  grid.show(view.table, view.about);
  rowForm.setFields(view.fields);
  drawTree(view.picture);
  drawPanel(view.panel);
  if (view.picture.selected !== earlier?.picture.selected) byId("panel").scrollTop = 0;
  if (state.tab === "try") tryRow();
  if (earlier && !store("work", { table: view.table, works: view.works })) showError(say("workbench.not_stored"));
}

function drawTree({ root, nodes, selected, classes, colours }, path = []) {
  Object.assign(shared, { classes, colours });
  const marks = (id) => (path.includes(id) ? "taken" : "");
  treeView.draw({ root, node: (id) => nodes[id], isOpen: () => true, selected, marks });
}

function drawPanel(panel) {
  const { picture, shows_own: showsOwn } = state.view;
  const place = treeView.places.find(({ id }) => id === picture.selected);
  const askOfNode = (request) => ask({ ...request, node: place.id }, true);
  if (place) fill(byId("panel"), nodePanel(place, panel, !showsOwn, askOfNode));
}

async function tryRow() {
  const { row, picture } = await ask({ action: "try", typed: rowForm.typed() }, true);
  if (!row || state.tab !== "try") return;
  rowForm.show(row);
  drawTree(picture, row.path);
}

function openTab(tab) {
  const wasTrying = state.tab === "try";
  showTab((state.tab = tab));
  if (tab === "try") tryRow();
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

/** Stored work that cannot be opened is not written over until the reader does something new. */
async function start() {
  byId("progress").hidden = location.protocol === "file:";
  if (location.protocol === "file:") return showLoading("workbench.needs_a_host");
  showLoading("workbench.fetching");
  engine = new Engine(({ stage, share }) => showLoading(`workbench.${stage}`, {}, share));
  const saved = stored("work");
  const restored = saved && (await ask({ action: "restore", ...saved }));
  if (restored?.scores) return;
  const { error } = await ask({ action: "show" });
  byId("progress").hidden = true;
  if (error) showLoading("workbench.failed", { error });
  else if (restored) showError(say("workbench.not_restored", restored));
}

onTab(openTab);
onPress("by-hand", () => ask({ action: "by_hand" }).then(() => openTab("panel")));
onPress("finish", () => ask({ action: "finish" }));
onPress("undo", () => ask({ action: "undo" }));
onPress("afresh", async () => {
  if (!confirm(say("workbench_files.sure"))) return;
  byId("pasted").value = "";
  await ask({ action: "afresh" });
  openTab("table");
});
byId("language").onchange = ({ target }) => {
  speak(target.value);
  store("language", state.lang);
  if (state.view) ask({ action: "show" });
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
