"use strict";
// Lays out what Python worked out. The only decision made here is which branch a typed-in row takes.

const data = JSON.parse(document.getElementById("data").textContent);
const splits = data.grown.flatMap((node, at) => (node.children && node.work !== null ? [at] : []));
const lastStep = splits.length + (data.pruned ? 1 : 0);
const state = {
  step: 0, // how many splits have been made; one more means that the tree has been pruned
  node: 0, // the node that the panel shows
  trial: null, // the feature whose working it shows; null for the winner
  path: [], // the nodes that the typed-in row passes
  picks: null, // in the quiz, the student's pick at each split so far
};

const byId = (id) => document.getElementById(id);
const isPruned = () => state.step > splits.length;
const nodes = () => (isPruned() ? data.pruned : data.grown);
const isAsking = () => state.picks !== null && state.step < splits.length && state.node === splits[state.step];

function isOpen(at) {
  const node = nodes()[at];
  return Boolean(node.children) && (isPruned() || at <= splits[state.step - 1] || state.path.includes(at));
}

/** An element. Strings among its children become text, never markup. */
function make(tag, attributes, ...children) {
  const drawn = ["svg", "path", "line", "circle", "text"].includes(tag);
  const element = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== null));
  return element;
}

function bar(counts) {
  const total = counts.reduce((a, b) => a + b);
  const part = (count, at) => make("i", { style: `width:${(100 * count) / total}%;background:${data.colours[at]}` });
  return make(
    "span",
    { class: "bar" },
    counts.map((count, at) => (count ? part(count, at) : null)),
  );
}

function table([heading, ...rows]) {
  const line = (tag, cells) =>
    make(
      "tr",
      {},
      cells.map((cell) => make(tag, {}, cell)),
    );
  return make(
    "div",
    { class: "scroll" },
    make(
      "table",
      {},
      line("th", heading),
      rows.map((row) => line("td", row)),
    ),
  );
}

function block(item) {
  if (typeof item === "string") return make("p", {}, item);
  if (item.cells) return table(item.cells);
  const stacked = (text) =>
    make(
      "span",
      { class: "fraction" },
      text.split("/").map((part) => make("span", {}, part)),
    );
  const parts = item.steps.split(/(\d[\d.,e+-]*\/[\d.,e+-]+)/).map((text, at) => (at % 2 ? stacked(text) : text));
  return make("div", { class: "equation" }, make("b", {}, item.name), " = ", parts);
}

// The tree

const longest = data.features.reduce((most, { name }) => Math.max(most, name.length), 0);
const BOX = Math.min(170, Math.max(132, 8 * longest + 16)),
  COLUMN = BOX + 10,
  ROW = 118,
  MARGIN = 6;

/** Each visible node's column and depth. Subtrees slide together until their outlines touch. */
function layout() {
  const order = [0],
    places = new Map([[0, { x: 0, depth: 0 }]]),
    outlines = new Map();
  for (const at of order) if (isOpen(at)) order.push(...nodes()[at].children);
  for (const at of [...order].reverse()) {
    const children = isOpen(at) ? nodes()[at].children : [],
      outline = []; // [left, right] at each depth below
    const shifts = children.map((child) => {
      const own = outlines.get(child);
      const shift = Math.max(0, ...own.slice(0, outline.length).map(([left], d) => outline[d][1] + 1 - left));
      own.forEach(([left, right], d) => (outline[d] = [outline[d]?.[0] ?? left + shift, right + shift]));
      return shift;
    });
    const middle = (shifts.at(-1) ?? 0) / 2;
    children.forEach((child, b) => places.set(child, { x: shifts[b] - middle, parent: at }));
    outlines.set(at, [[0, 0], ...outline.map((ends) => ends.map((x) => x - middle))]);
  }
  places.get(0).x = -Math.min(...outlines.get(0).map(([left]) => left));
  for (const at of order.slice(1)) {
    const place = places.get(at),
      parent = places.get(place.parent);
    Object.assign(place, { x: place.x + parent.x, depth: parent.depth + 1 });
  }
  return order.map((at) => ({ at, ...places.get(at), from: places.get(places.get(at).parent) }));
}

function box({ at, x, depth }) {
  const node = nodes()[at],
    kind = !node.children ? "leaf" : isOpen(at) ? "split" : "waiting";
  const title = { leaf: data.classes[node.label], split: node.name, waiting: "?" }[kind];
  const attributes = {
    id: `node-${at}`,
    class: `node ${kind}${state.path.includes(at) ? " taken" : ""}`,
    style: `left:${MARGIN + x * COLUMN}px;top:${MARGIN + depth * ROW}px;--class:${data.colours[node.label]}`,
    title,
    "aria-label": `${node.test ?? "Root"}: ${kind === "waiting" ? "not split yet" : title}, ${node.caption}`,
    "aria-pressed": at === state.node,
    onclick: () => update({ node: at, trial: null }),
  };
  const gain = kind === "split" ? make("span", {}, node.gain) : null;
  return make("button", attributes, make("b", {}, title), bar(node.counts), make("span", {}, node.caption), gain);
}

function drawTree() {
  const places = layout(),
    total = (at) => nodes()[at].counts.reduce((a, b) => a + b);
  const most = (key) => places.reduce((greatest, place) => Math.max(greatest, place[key]), 0);
  const width = most("x") * COLUMN + BOX + 2 * MARGIN,
    height = most("depth") * ROW + 76 + 2 * MARGIN;
  const edges = [],
    labels = [],
    centre = (x) => MARGIN + x * COLUMN + BOX / 2;
  for (const { at, x, depth, from } of places.slice(1)) {
    const [x0, x1, y] = [centre(from.x), centre(x), MARGIN + depth * ROW],
      text = nodes()[at].edge;
    const d = `M${x0},${y - 56} C${x0},${y - 26} ${x1},${y - 48} ${x1},${y - 16} V${y}`;
    const taken = state.path.includes(at) ? "taken" : "";
    edges.push(make("path", { d, class: taken, "stroke-width": 1.5 + (7 * total(at)) / total(0) }));
    labels.push(make("span", { class: "edge", title: text, style: `left:${x1}px;top:${y - 3}px` }, text));
  }
  const view = byId("viewport"),
    scale = Math.max(0.75, Math.min(1.15, (view.clientWidth - 2) / width));
  byId("frame").style.cssText = `width:${width * scale}px;height:${height * scale}px`;
  byId("tree").style.cssText = `width:${width}px;height:${height}px;transform:scale(${scale});--box:${BOX}px`;
  byId("tree").replaceChildren(make("svg", { width, height, "aria-hidden": true }, edges));
  for (const element of [...labels, ...places.map(box)]) byId("tree").append(element);
  const { x, depth } = places.find((place) => place.at === state.node);
  view.scrollTo(centre(x) * scale - view.clientWidth / 2, (depth + 0.8) * ROW * scale - view.clientHeight / 2);
}

// The panel

function curve({ points, best, note }) {
  const [W, H, LEFT, TOP] = [440, 160, 46, 10],
    [first, last] = [points[0], points.at(-1)];
  const xs = points.map(
    ([x]) => LEFT + (W - LEFT - 12) * (last === first ? 0.5 : (x - first[0]) / (last[0] - first[0])),
  );
  const ys = points.map(([, , gain]) => H - 22 - (H - 22 - TOP) * (gain / points[best][2] || 0));
  const handle = make("line", { y1: 0, y2: H - 22, stroke: "#1c2330", "stroke-width": 2 });
  const knob = make("circle", { r: 7, fill: "#0b5cad", stroke: "white", "stroke-width": 2 });
  const readout = make("div", { id: "readout" });
  const slider = make("input", { id: "cut", type: "range", max: points.length - 1, "aria-label": "Threshold" });

  function show(at) {
    const [, text, gain, ...sides] = points[at],
      summary = `Threshold ${text}: gain ${gain}${at === best ? " (the best)" : ""}`;
    for (const [element, name] of [
      [handle, "x1"],
      [handle, "x2"],
      [knob, "cx"],
    ])
      element.setAttribute(name, xs[at]);
    knob.setAttribute("cy", ys[at]);
    slider.value = at;
    slider.setAttribute("aria-valuetext", summary);
    const halves = sides.map(([counts, words], b) => make("div", {}, `${"≤>"[b]} ${text}`, bar(counts), words));
    readout.replaceChildren(make("b", {}, summary), make("div", { class: "sides" }, halves));
  }
  function drag(event) {
    if (!event.buttons) return;
    svg.setPointerCapture(event.pointerId);
    const area = svg.getBoundingClientRect(),
      x = ((event.clientX - area.left) * W) / area.width;
    show(xs.reduce((nearest, other, at) => (Math.abs(other - x) < Math.abs(xs[nearest] - x) ? at : nearest), 0));
  }
  const label = (x, y, anchor, text) => make("text", { x, y, "text-anchor": anchor }, text);
  const svg = make(
    "svg",
    { class: "curve", viewBox: `0 0 ${W} ${H}`, "aria-hidden": true, onpointerdown: drag, onpointermove: drag },
    make("path", { d: `M${LEFT},0 V${H - 22} H${W}`, fill: "none", stroke: "#c9d0da" }),
    make("path", {
      d: `M${xs.map((x, at) => `${x},${ys[at]}`).join(" ")}`,
      fill: "none",
      stroke: "#0b5cad",
      "stroke-width": 2,
    }),
    xs.map((cx, at) =>
      make("circle", { cx, cy: ys[at], r: at === best ? 4 : 2, fill: at === best ? "#d55e00" : "#0b5cad" }),
    ),
    [
      label(LEFT - 4, TOP + 4, "end", points[best][2]),
      label(LEFT - 4, H / 2, "end", "gain"),
      label(LEFT - 4, H - 20, "end", "0"),
    ],
    [
      label(LEFT, H - 6, "start", first[1]),
      label((W + LEFT) / 2, H - 6, "middle", "threshold"),
      label(W - 4, H - 6, "end", last[1]),
    ],
    [handle, knob],
  );
  slider.oninput = () => show(Number(slider.value));
  show(best);
  return [
    make("p", { class: "soft" }, `Drag the threshold (${note}).`),
    svg,
    slider,
    readout,
    make("h3", {}, "At the best threshold"),
  ];
}

function scores(work) {
  if (!work.trials.length) return work.choice.map(block);
  const chosen =
    state.trial ??
    Math.max(
      0,
      work.trials.findIndex((trial) => trial.wins),
    );
  const top = Math.max(...work.trials.map((trial) => trial.gain)) || 1,
    trial = work.trials[chosen];
  const lines = work.scores.slice(1).map(([name, ...figures], at) => {
    const style = `--gain:${(100 * work.trials[at].gain) / top}%`,
      onclick = () => update({ trial: at });
    const button = make("button", { id: `trial-${at}`, style, onclick, "aria-pressed": at === chosen }, name);
    return [[button], ...figures];
  });
  return [
    make("div", { id: "scores" }, table([work.scores[0], ...lines])),
    work.choice.map(block),
    make("h3", {}, `The working for ${trial.name}`),
    trial.curve ? curve(trial.curve) : null,
    table(trial.table),
    trial.working.map(block),
  ];
}

function question(work) {
  const options = work.trials.map((trial, at) => {
    const onclick = () => {
      update({ picks: [...state.picks, trial], step: state.step + 1, trial: at });
      byId("onward").focus();
    };
    const button = make("button", { id: `pick-${at}`, onclick }, `Split on ${trial.name}`);
    return make("div", { class: "option" }, button, table(trial.table.map((row) => row.slice(0, -1))));
  });
  return [make("h3", {}, "Which split is best?"), options];
}

function marking() {
  const pick = state.picks?.[splits.indexOf(state.node)];
  if (!pick || isPruned()) return null;
  const onward = make(
    "button",
    { id: "onward", class: "primary", onclick: next },
    state.step < splits.length ? "Next question" : "End the quiz",
  );
  return [make("p", { class: `marked${pick.right ? " right" : ""}`, role: "alert" }, pick.says), onward];
}

function rowList({ total, shown, parts }) {
  const rows = shown.map((at, n) => [...data.rows[at + 1], ...(parts ? [parts[n]] : [])]);
  const title = shown.length < total ? `The first ${shown.length} of its ${total} rows` : "Its rows";
  const heading = [...data.rows[0], ...(parts ? ["part here"] : [])];
  return make("details", { id: "rows" }, make("summary", {}, title), table([heading, ...rows]));
}

function drawPanel() {
  const node = nodes()[state.node],
    work = data.work[node.work],
    wasOpen = byId("rows")?.open;
  const parts = [make("h2", {}, node.test ?? "The root: all rows"), make("p", {}, node.contents), bar(node.counts)];
  if (work) parts.push(work.entropy.map(block));
  if (node.why) parts.push(block(node.why));
  if (isAsking()) parts.push(question(work));
  else if (state.picks && node.children && !isOpen(state.node))
    parts.push(block("The quiz has not come to this node."));
  else if (work && isPruned()) parts.push(work.pruning.map(block), node.children ? scores(work) : null);
  else if (work)
    parts.push(
      marking(),
      scores(work),
      state.picks || !work.pruning.length ? null : [make("h3", {}, "In pruning"), work.pruning.map(block)],
    );
  else if (node.children)
    parts.push(block(`It splits on ${node.name}, with ${node.gain}. Its working is beyond this page's levels.`));
  if (work?.rows) parts.push(rowList(work.rows));
  byId("panel").replaceChildren(make("div", {}, parts));
  if (wasOpen && work?.rows) byId("rows").open = true;
}

// A typed-in row

function follow() {
  const tree = data.pruned ?? data.grown,
    path = [0],
    lines = [];
  for (let node = tree[0]; node.children; node = tree[path.at(-1)]) {
    const feature = data.features.find(({ column }) => column === node.column),
      typed = byId(`field-${node.column}`).value;
    const value = typed === "" ? feature.missing : Number(typed);
    const own =
      value === null
        ? undefined
        : feature.values
          ? node.children.find((child) => tree[child].codes.includes(value))
          : node.children[Number(value > node.threshold)];
    const child = own ?? (value === null ? node.heaviest : node.other);
    const why = typed === "" ? "is missing" : "has a value not seen here";
    lines.push(
      own === undefined && child === node.heaviest
        ? `${feature.name} ${why}, so it takes the heaviest branch: ${tree[child].edge}`
        : tree[child].test,
    );
    path.push(child);
  }
  const leaf = tree[path.at(-1)];
  lines.push(`So ${data.target} = ${data.labels[leaf.label]} (${leaf.caption}).`);
  update({ path, node: path.at(-1), trial: null, step: data.pruned ? lastStep : state.step });
  byId("path").replaceChildren(...lines.map((line) => make("li", {}, line)));
}

function field({ column, name, values }) {
  const attributes = { id: `field-${column}`, oninput: follow };
  const options = values?.map((value, code) => make("option", { value: code }, value));
  const input = options
    ? make("select", attributes, make("option", { value: "" }, "(missing)"), options)
    : make("input", { ...attributes, type: "number", step: "any", placeholder: "(missing)" });
  return make("label", {}, name, input);
}

// Stepping

function status() {
  if (state.picks) {
    const score = state.picks.length
      ? ` You have ${state.picks.filter((pick) => pick.right).length} of ${state.picks.length} right.`
      : "";
    return (
      (isAsking() ? `Question ${state.step + 1} of ${splits.length}: pick a split for the marked node.` : "Quiz.") +
      score
    );
  }
  if (isPruned()) return data.outcome;
  if (state.step)
    return `Split ${state.step} of ${splits.length}: ${data.grown[splits[state.step - 1]].name}. Choose any node to see its working.`;
  return splits.length ? "All rows start at the root. Press Next to make the first split." : "The root is a leaf.";
}

function update(changes) {
  const focused = document.activeElement?.id;
  Object.assign(state, changes);
  if (!state.path.length) byId("path").replaceChildren();
  byId("status").textContent = status();
  byId("try").hidden = state.picks !== null || !data.features.length;
  const atStart = !state.step,
    atEnd = state.step === lastStep,
    inQuiz = state.picks !== null;
  const disabled = {
    restart: atStart,
    back: atStart || inQuiz,
    next: inQuiz ? isAsking() : atEnd,
    finish: atEnd || inQuiz,
  };
  for (const [id, off] of Object.entries(disabled)) byId(id).setAttribute("aria-disabled", off);
  drawTree();
  drawPanel();
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function goTo(step, picks = null) {
  byId("quiz").checked = picks !== null;
  update({ step, picks, node: splits[picks ? step : step - 1] ?? 0, trial: null, path: [] });
}

function next() {
  if (!state.picks) return goTo(state.step + 1);
  goTo(state.step, state.step < splits.length ? state.picks : null);
  (byId("pick-0") ?? byId("next")).focus();
}

const actions = {
  restart: () => goTo(0, state.picks && []),
  back: () => goTo(state.step - 1),
  next,
  finish: () => goTo(lastStep),
};
for (const [id, action] of Object.entries(actions))
  byId(id).onclick = () => byId(id).getAttribute("aria-disabled") === "true" || action();
byId("quiz").onchange = (event) => (event.target.checked ? goTo(0, []) : goTo(state.step));
byId("quiz").disabled = !splits.length;
document.addEventListener("keydown", (event) => {
  const id = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
  if (id && !event.altKey && !event.metaKey && !event.target.closest("input, select, .scroll")) byId(id).click();
});
window.addEventListener("resize", drawTree);
byId("fields").append(...data.features.map(field));
byId("legend").append(
  ...data.classes
    .slice(0, 30)
    .map((name, at) => make("li", {}, make("i", { style: `background:${data.colours[at]}` }), name)),
);
goTo(0);
