"use strict";
// A window on a picture that may be too large for it: scrolling, zoom, and an overview to steer by.

const ZOOM = { step: 1.3, least: 0.02, most: 2.5, readable: 0.8, roomy: 1.2 };
const CLEARANCE = { across: 30, above: 44, below: 150, belowLeaf: 8 }; // kept around the chosen node

class Viewport {
  constructor(canvas) {
    this.canvas = canvas;
    this.zoom = null; // null while the page decides; "fit"; or a factor
    this.frame = make("div", { id: "frame" }, canvas);
    this.scroller = make("div", { id: "viewport", onscroll: () => this.markWindow() }, this.frame);
    const steer = (event) => this.steer(event);
    this.overview = make("svg", { id: "overview", preserveAspectRatio: "none", "aria-hidden": true });
    Object.assign(this.overview, { onpointerdown: steer, onpointermove: steer });
    this.element = make("div", { id: "window" }, this.scroller);
    const button = (id, words, zoom, sign) => make("button", { id, ...words, onclick: () => this.zoomTo(zoom()) }, sign);
    this.buttons = make(
      "div",
      { id: "zoom" },
      button("zoom-out", { "data-label": "page.zoom_out" }, () => Math.max(this.scale / ZOOM.step, ZOOM.least), "−"),
      button("zoom-in", { "data-label": "page.zoom_in" }, () => Math.min(this.scale * ZOOM.step, ZOOM.most), "+"),
      button("zoom-fit", { "data-say": "page.fit" }, () => (this.zoom === "fit" ? null : "fit")),
    );
  }

  room() {
    return this.scroller.clientWidth;
  }

  /** Whether a picture of this height can be seen whole and still be read. */
  holds(height) {
    return this.element.clientHeight / (height + 1) >= ZOOM.readable;
  }

  rewind() {
    this.scroller.scrollTop = 0;
  }

  zoomTo(zoom) {
    this.zoom = zoom;
    this.show(this.size, this.areas);
  }

  /** `areas` are the boxes: {x, y, width, height, colour, chosen, isLeaf}. */
  show(size, areas) {
    Object.assign(this, { size, areas });
    const across = this.room() / size.width;
    const fit = Math.min(across, this.element.clientHeight / (size.height + 1), ZOOM.roomy);
    const usual = fit >= ZOOM.readable ? fit : across >= ZOOM.readable ? Math.min(across, 1) : 1;
    this.scale = this.zoom === "fit" ? fit : (this.zoom ?? usual);
    const [width, height] = [size.width * this.scale, size.height * this.scale].map(Math.floor);
    Object.assign(this.frame.style, { width: `${width}px`, height: `${height}px` });
    this.canvas.style.transform = `scale(${this.scale})`;
    byId("zoom-fit").setAttribute("aria-pressed", this.zoom === "fit");
    this.reveal(areas.find((area) => area.chosen));
    this.drawOverview(width > this.room() + 1 || height > 1.5 * this.scroller.clientHeight);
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
    this.marker = make("rect", { class: "marker" });
    if (!isNeeded) return;
    this.overview.setAttribute("viewBox", `0 0 ${this.size.width} ${this.size.height}`);
    const dot = ({ x, y, width, height, colour, chosen }) =>
      make("rect", { x, y, width, height, fill: colour, class: chosen ? "chosen" : null });
    fill(this.overview, this.areas.map(dot), this.marker);
    this.markWindow();
  }

  markWindow() {
    const { scrollLeft: x, scrollTop: y, clientWidth: width, clientHeight: height } = this.scroller;
    for (const [name, pixels] of Object.entries({ x, y, width, height }))
      this.marker?.setAttribute(name, pixels / (this.scale || 1));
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
