"use strict";
// The gain at each threshold of one feature, with a handle to drag along it.

const PLOT = { width: 400, height: 130, right: 12, top: 10, floor: 108 };

const DIGIT_WIDTH = 8.5; // of the axis's labels, in a wide font
const MOST_COUNTS = 12; // classes listed on one side

const gainOf = (text) => Number(text.replaceAll(",", ""));
const amount = (n) => n.toLocaleString("en", n < 1e4 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 0 });

/** A bar and a list, from the count of each class. */
function classCounts(counts) {
  const total = counts.reduce((sum, count) => sum + count);
  const present = [...counts.entries()].filter(([, count]) => count > 0);
  const texts = present.map(([label, count]) => say("page.count", { label: shared.classes[label], count: amount(count) }));
  if (texts.length > MOST_COUNTS) texts.splice(MOST_COUNTS - 1, Infinity, "…");
  return [bar(present.map(([label, count]) => [label, count / total])), texts.join(say("page.comma"))];
}

class Curve {
  /** `onMove(point)` hears of each threshold that the reader drags to. */
  constructor({ points, best, measure, impurity, notes }, onMove) {
    Object.assign(this, { points, best, measure, impurity, onMove });
    const { width, height, top, floor } = PLOT;
    const [first, last] = [points[0], points.at(-1)];
    this.highest = Math.max(...points.map(({ gain }) => gainOf(gain)));
    const peak = points.find(({ gain }) => gainOf(gain) === this.highest).gain;
    const left = (this.left = 10 + DIGIT_WIDTH * peak.length);
    this.places = points.map((point) => this.place(point));
    this.handle = make("line", { y1: 0, y2: floor, class: "handle" });
    this.knob = make("circle", { r: 7, class: "knob" });
    this.readout = make("div", { id: "readout" });
    const oninput = ({ target }) => this.move(Number(target.value));
    const attributes = { id: "cut", type: "range", max: points.length - 1, "aria-label": say("page.drag"), oninput };
    this.slider = make("input", attributes);

    const drag = (event) => this.drag(event);
    const label = (x, y, anchor, text) => make("text", { x, y, "text-anchor": anchor }, text);
    const dot = ([cx, cy], at) => make("circle", { cx, cy, r: at === best ? 4 : 2, class: at === best ? "best" : null });
    this.svg = make(
      "svg",
      { class: "curve", viewBox: `0 0 ${width} ${height}`, "aria-hidden": true, onpointerdown: drag, onpointermove: drag },
      make("path", { d: `M${left},0 V${floor} H${width}`, class: "axes" }),
      make("path", { d: `M${this.places.join(" ")}` }),
      this.places.map(dot),
      label(left - 9, top + 4, "end", peak),
      label(left - 9, floor + 2, "end", "0"),
      label(left, height - 5, "start", first.text),
      last !== first && label(width - 4, height - 5, "end", last.text),
      this.handle,
      this.knob,
    );
    this.figure = make("div", { id: "curve" }, this.readout, this.svg, this.slider);
    this.element = [this.figure, make("p", { class: "soft" }, notes.join(" "))];
    this.show(points[best]);
  }

  /** Where a point lies in the plot. Halving keeps the differences of huge numbers finite. */
  place({ x, gain }) {
    const { width, right, top, floor } = PLOT;
    const { left } = this;
    const [first, last] = [this.points[0].x, this.points.at(-1).x];
    const along = last > first ? Math.min(Math.max((x / 2 - first / 2) / (last / 2 - first / 2), 0), 1) : 0.5;
    return [left + (width - left - right) * along, floor - (floor - top) * (gainOf(gain) / this.highest || 0)];
  }

  nearest(x) {
    const distances = this.places.map(([other]) => Math.abs(other - x));
    return distances.indexOf(Math.min(...distances));
  }

  /** One of its own points, or one for a threshold that was typed. */
  show(point) {
    const [{ text, gain, sides, missing }, [x, y]] = [point, this.place(point)];
    const key = gain === this.points[this.best].gain ? "page.at_best" : "page.at_threshold";
    const summary = say(key, { threshold: text, measure: this.measure, gain });
    for (const name of ["x1", "x2"]) this.handle.setAttribute(name, x);
    this.knob.setAttribute("cx", x);
    this.knob.setAttribute("cy", y);
    this.slider.value = this.points.includes(point) ? this.points.indexOf(point) : this.nearest(x);
    this.slider.setAttribute("aria-valuetext", summary);
    const names = [say("page.at_or_below"), say("page.above")];
    const halves = sides.map(([contents, impurity], side) => {
      const name = side === missing ? say("page.or_missing", { side: names[side] }) : names[side];
      const figure = this.impurity.replace("{value}", impurity.toFixed?.(3) ?? impurity);
      return make("div", {}, make("div", {}, `${name} · ${figure}`), Array.isArray(contents) ? classCounts(contents) : contents);
    });
    fill(this.readout, make("b", {}, summary), make("div", { class: "sides" }, halves));
  }

  move(at) {
    this.show(this.points[at]);
    this.readout.scrollIntoView({ block: "nearest" });
    this.onMove?.(this.points[at]);
  }

  drag(event) {
    if (!event.buttons) return;
    this.svg.setPointerCapture(event.pointerId);
    const area = this.svg.getBoundingClientRect();
    this.move(this.nearest(((event.clientX - area.left) * PLOT.width) / area.width));
  }
}
