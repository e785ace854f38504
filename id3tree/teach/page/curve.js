"use strict";
// The gain at each threshold of one feature, with a handle to drag along it.

const PLOT = { width: 400, height: 150, left: 58, right: 12, top: 10, floor: 128 };

/** `onMove(point)` hears of each threshold that the reader drags to. */
function curve({ points, best, measure, notes }, onMove) {
  const { width, height, left, right, top, floor } = PLOT;
  const [first, last] = [points[0], points.at(-1)];
  const along = (x) => (last.x > first.x ? (x / 2 - first.x / 2) / (last.x / 2 - first.x / 2) : 0.5);
  const highest = Math.max(...points.map(({ gain }) => Number(gain)));
  const xs = points.map(({ x }) => left + (width - left - right) * along(x));
  const ys = points.map(({ gain }) => floor - (floor - top) * (Number(gain) / highest || 0));
  const handle = make("line", { y1: 0, y2: floor, class: "handle" });
  const knob = make("circle", { r: 7, class: "knob" });
  const readout = make("div", { id: "readout" });
  const slider = make("input", { id: "cut", type: "range", max: points.length - 1, "aria-label": say("page.threshold") });

  function show(at) {
    const { text, gain, sides } = points[at];
    const summary = say(at === best ? "page.at_best" : "page.at_threshold", { threshold: text, measure, gain });
    for (const name of ["x1", "x2"]) handle.setAttribute(name, xs[at]);
    knob.setAttribute("cx", xs[at]);
    knob.setAttribute("cy", ys[at]);
    slider.value = at;
    slider.setAttribute("aria-valuetext", summary);
    const names = [say("page.at_or_below"), say("page.above")];
    const halves = sides.map(([shares, counts, impurity], side) =>
      make("div", {}, names[side], bar(shares), counts, make("div", {}, impurity)),
    );
    fill(readout, make("b", {}, summary), make("div", { class: "sides" }, halves));
  }

  function move(at) {
    show(at);
    onMove?.(points[at]);
  }

  function drag(event) {
    if (!event.buttons) return;
    svg.setPointerCapture(event.pointerId);
    const area = svg.getBoundingClientRect();
    const x = ((event.clientX - area.left) * width) / area.width;
    move(xs.reduce((nearest, other, at) => (Math.abs(other - x) < Math.abs(xs[nearest] - x) ? at : nearest), 0));
  }

  const label = (x, y, anchor, text) => make("text", { x, y, "text-anchor": anchor }, text);
  const svg = make(
    "svg",
    { class: "curve", viewBox: `0 0 ${width} ${height}`, "aria-hidden": true, onpointerdown: drag, onpointermove: drag },
    make("path", { d: `M${left},0 V${floor} H${width}`, class: "axes" }),
    make("path", { d: `M${xs.map((x, at) => `${x},${ys[at]}`).join(" ")}` }),
    xs.map((cx, at) => make("circle", { cx, cy: ys[at], r: at === best ? 4 : 2, class: at === best ? "best" : null })),
    label(left - 9, top + 4, "end", highest.toFixed(4)),
    label(left - 9, floor + 2, "end", "0"),
    label(left, height - 5, "start", first.text),
    last !== first && label(width - 4, height - 5, "end", last.text),
    handle,
    knob,
  );
  slider.oninput = () => move(Number(slider.value));
  show(best);
  return [notes.map((note) => make("p", { class: "soft" }, note)), svg, slider, readout];
}
