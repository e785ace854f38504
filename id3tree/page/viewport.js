"use strict";
// A window on a picture that may be too large for it: scrolling, dragging, zoom, and an overview to steer by.

const ZOOM = { step: 1.3, least: 0.02, most: 2.5, perPixel: 1.004, readable: 0.8, roomy: 1.2 };
const CLEARANCE = { across: 30, above: 44, below: 150, belowLeaf: 8 }; // kept around the chosen node

const SKETCH = { edge: "#c9d0da", split: "#b3bac4" };

/** Paint the part of a picture that is `seen`, as plain blocks and lines, on a canvas as large as the `holder`. */
function sketch(canvas, areas, seen, holder) {
  canvas.width = holder.clientWidth * devicePixelRatio;
  canvas.height = holder.clientHeight * devicePixelRatio;
  Object.assign(canvas.style, { width: `${holder.clientWidth}px`, height: `${holder.clientHeight}px` });
  const across = canvas.width / seen.width;
  const down = canvas.height / seen.height;
  const point = (x, y) => [(x - seen.x) * across, (y - seen.y) * down];
  const pen = canvas.getContext("2d");
  pen.strokeStyle = SKETCH.edge;
  for (const { x, y, width, from } of areas.slice(1)) {
    pen.moveTo(...point(...from));
    pen.lineTo(...point(x + width / 2, y));
  }
  pen.stroke();
  for (const { x, y, width, height, colour } of areas) {
    pen.fillStyle = colour ?? SKETCH.split;
    pen.fillRect(...point(x, y), Math.max(width * across, 1), Math.max(height * down, 1));
  }
}

class Viewport {
  constructor(canvas) {
    this.canvas = canvas;
    this.zoom = null; // null while the page decides; "fit"; "across", to fit only the width; or a factor
    this.onMove = () => {};
    this.frame = make("div", { id: "frame" }, canvas);
    this.scroller = make("div", { id: "viewport", onscroll: () => this.moved() }, this.frame);
    this.scroller.addEventListener("pointerdown", (event) => this.drag(event));
    this.scroller.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    const steer = (event) => this.steer(event);
    this.map = make("canvas");
    this.marker = make("i", { class: "marker" });
    this.chosen = make("i", { class: "chosen" });
    this.overview = make("div", { id: "overview", "aria-hidden": true }, this.map, this.marker, this.chosen);
    Object.assign(this.overview, { onpointerdown: steer, onpointermove: steer });
    this.element = make("div", { id: "window" }, this.scroller);
    const button = (id, words, onclick, sign) => make("button", { id, ...words, onclick }, sign);
    this.buttons = make(
      "div",
      { id: "zoom" },
      button("zoom-out", { "data-label": "page.zoom_out" }, () => this.zoomBy(1 / ZOOM.step), "−"),
      button("zoom-in", { "data-label": "page.zoom_in" }, () => this.zoomBy(ZOOM.step), "+"),
      button("zoom-fit", { "data-say": "page.fit" }, () => this.zoomTo(this.zoom === "fit" ? null : "fit")),
    );
  }

  room() {
    return this.scroller.clientWidth;
  }

  /** Whether a picture of this height can be seen whole and still be read. */
  holds(height) {
    return this.element.clientHeight / (height + 1) >= ZOOM.readable;
  }

  /** The same, of its width. */
  holdsAcross(width) {
    return this.room() / width >= ZOOM.readable;
  }

  rewind() {
    this.scroller.scrollTop = 0;
  }

  zoomTo(zoom) {
    this.zoom = zoom;
    this.show(this.size, this.areas);
  }

  /** What is at the `point` of the screen stays there. With no point, that is the chosen node, or else the middle. */
  zoomBy(factor, point) {
    const [view, before] = [this.scroller, this.frame].map((element) => element.getBoundingClientRect());
    const keepsChosen = !point && this.areas.some((area) => area.chosen && this.isInView(area));
    const [x, y] = point ?? [view.x + view.width / 2, view.y + view.height / 2];
    const [across, down] = [(x - before.x) / this.scale, (y - before.y) / this.scale];
    this.zoomTo(Math.min(Math.max(this.scale * factor, Math.min(ZOOM.least, this.scale)), ZOOM.most));
    if (!keepsChosen) this.putAt([across, down], [x, y]);
  }

  /** Scroll a point of the picture to a point of the screen, as nearly as can be. */
  putAt([across, down], [x, y]) {
    const frame = this.frame.getBoundingClientRect();
    this.scroller.scrollBy(frame.x + across * this.scale - x, frame.y + down * this.scale - y);
  }

  isInView({ x, y }) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
    const [across, down] = [x * this.scale - scrollLeft, y * this.scale - scrollTop];
    return across >= 0 && across <= clientWidth && down >= 0 && down <= clientHeight;
  }

  /** The wheel alone scrolls. With Ctrl it zooms, which is also what a pinch on a touchpad sends. */
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(ZOOM.perPixel ** -event.deltaY, [event.clientX, event.clientY]);
  }

  /** A finger drags the picture without our help. A mouse does so from anywhere but a button or a scrollbar. */
  drag(event) {
    const { scroller } = this;
    const isOnBar = event.target === scroller && (event.offsetX >= this.room() || event.offsetY >= scroller.clientHeight);
    if (event.pointerType !== "mouse" || event.button || isOnBar || event.target.closest("button")) return;
    const [left, top] = [scroller.scrollLeft + event.clientX, scroller.scrollTop + event.clientY];
    scroller.setPointerCapture(event.pointerId);
    scroller.onpointermove = ({ clientX, clientY }) => scroller.scrollTo(left - clientX, top - clientY);
    scroller.onlostpointercapture = () => (scroller.onpointermove = null);
  }

  /** `areas` are the boxes: {x, y, width, height, colour, chosen, isLeaf, from}. `from` is where its edge starts. */
  show(size, areas) {
    Object.assign(this, { size, areas });
    const across = this.room() / size.width;
    const fit = Math.min(across, this.element.clientHeight / (size.height + 1), ZOOM.roomy);
    const usual = fit >= ZOOM.readable ? fit : across >= ZOOM.readable ? Math.min(across, 1) : 1;
    this.scale = { fit, across: Math.min(across, 1) }[this.zoom] ?? this.zoom ?? usual;
    const [width, height] = [size.width * this.scale, size.height * this.scale].map(Math.floor);
    Object.assign(this.frame.style, { width: `${width}px`, height: `${height}px` });
    this.canvas.style.transform = `scale(${this.scale})`;
    byId("zoom-fit").setAttribute("aria-pressed", this.zoom === "fit");
    this.reveal(areas.find((area) => area.chosen));
    this.drawOverview(width > this.room() + 1 || height > 1.5 * this.scroller.clientHeight);
    this.moved();
  }

  /** Scroll no further than it takes, so that the picture does not move under a click. */
  reveal(area) {
    if (!area) return;
    const { scroller, scale } = this;
    const [left, right] = [area.x - CLEARANCE.across, area.x + area.width + CLEARANCE.across].map((x) => x * scale);
    if (left < scroller.scrollLeft || right > scroller.scrollLeft + scroller.clientWidth)
      scroller.scrollLeft = (left + right - scroller.clientWidth) / 2;
    const below = area.isLeaf ? CLEARANCE.belowLeaf : CLEARANCE.below;
    const [top, bottom] = [area.y - CLEARANCE.above, area.y + area.height + below].map((y) => y * scale);
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, bottom - scroller.clientHeight));
  }

  drawOverview(isNeeded) {
    this.overview.style.display = isNeeded ? "" : "none";
    if (!isNeeded) return;
    if (this.mapped !== this.size) sketch(this.map, this.areas, { x: 0, y: 0, ...this.size }, this.overview);
    this.mapped = this.size; // each drawing of the tree has a new one
    const chosen = this.areas.find((area) => area.chosen);
    this.chosen.hidden = !chosen;
    if (chosen) this.putOnOverview(this.chosen, chosen);
  }

  putOnOverview(element, { x, y, width, height }) {
    const across = (pixels) => `${(100 * pixels) / this.size.width}%`;
    const down = (pixels) => `${(100 * pixels) / this.size.height}%`;
    Object.assign(element.style, { left: across(x), top: down(y), width: across(width), height: down(height) });
  }

  /** The part of the picture that is in the window, in the picture's own pixels. */
  seen() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
    const spare = Math.max(0, clientWidth - this.frame.offsetWidth) / 2; // a narrow picture is centred
    const [x, y, width, height] = [scrollLeft - spare, scrollTop, clientWidth, clientHeight].map((n) => n / this.scale);
    return { x, y, width, height };
  }

  moved() {
    this.putOnOverview(this.marker, this.seen());
    this.onMove();
  }

  steer(event) {
    if (!event.buttons) return;
    this.overview.setPointerCapture(event.pointerId);
    const [area, scroller] = [this.overview.getBoundingClientRect(), this.scroller];
    scroller.scrollTo(
      ((event.clientX - area.left) / area.width) * scroller.scrollWidth - scroller.clientWidth / 2,
      ((event.clientY - area.top) / area.height) * scroller.scrollHeight - scroller.clientHeight / 2,
    );
  }
}
