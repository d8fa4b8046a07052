// Inside's picture. It draws what textcls_core/explain/picture.py describes, and reports only `stage`, the open one.
// Pointing, scrolling, playing and saving never ask the server.
import { drawAnswer, drawRibbons } from "./answer.js";
import { drawHeadings } from "./headings.js";
import { HEADER, layOut } from "./layout.js";
import { drawSpot, moved, spotAt } from "./pointing.js";
import { describe } from "./readout.js";
import { drawStage, drawTokens } from "./stages.js";
import { add, percent } from "./svg.js";
import { lanesOf } from "./wiring.js";

const LEAST_HEIGHT = 420;
const STEP = 3200; // milliseconds for each stage under Play
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function drawRows(parent, scene) {
  const group = (name) => add(parent, "g", { "data-drawn": name });
  drawTokens(add(parent, "g"), scene);
  for (const stage of scene.picture.columns.flat()) drawStage(group(stage.name), stage, scene);
  drawRibbons(group(scene.lanes.ribbons.name), scene);
  drawAnswer(group(scene.picture.answer.name), scene);
}

class View {
  spot = null;
  step = null; // of Play

  constructor(root) {
    for (const name of ["play", "download", "readout", "scroller", "sheet"]) this[name] = root.querySelector(`.tc-${name}`);
    this.svg = add(this.sheet, "svg");
    this.headings = add(this.svg, "g");
    this.window = add(this.svg, "svg", { y: HEADER }); // it clips the rows
    [this.rows, this.overlay] = [add(this.window, "g", { class: "tc-rows" }), add(this.window, "g")];
    this.keys = add(this.window, "rect", { class: "tc-keys", tabindex: 0, role: "application", fill: "transparent" });

    this.svg.onpointermove = this.svg.onpointerdown = (event) => this.pointAt(event);
    this.svg.onpointerleave = ({ pointerType }) => pointerType === "mouse" && this.point(null);
    this.svg.onclick = ({ target }) => this.open(target.closest("[data-stage]")?.dataset.stage);
    this.svg.onkeydown = (event) => this.press(event);
    this.scroller.onscroll = () => this.drawRows();
    this.play.onclick = () => this.playFrom(this.step === null ? 0 : null);
    this.download.onclick = () => this.save();
    new ResizeObserver(() => this.scroller.clientWidth !== this.width && this.draw()).observe(this.scroller);
    document.fonts.ready.then(() => this.draw());
  }

  show(data, report) {
    const [isNew, before] = [data.id !== this.data?.id, this.data?.picture.tokens ?? []];
    Object.assign(this, { data, report, opened: data.opened });
    if (isNew) {
      this.scene = { ...data, lanes: lanesOf(data.picture) };
      [this.spot, this.step] = [null, null];
      clearTimeout(this.timer);
    }
    const changed = isNew ? data.picture.tokens.findIndex((token, row) => token !== before[row]) : -1;
    this.draw();
    if (changed >= 0) this.scrollTo(this.scene.layout.box(this.scene.lanes.tokens, changed).y); // it follows the typing
  }

  // So that a row which starts at this height is in view.
  scrollTo(y) {
    const { height, row } = this.scene.layout;
    this.scroller.scrollTop += Math.min(0, y - 4 - HEADER) + Math.max(0, y + 2 * row - height);
  }

  draw() {
    this.width = this.scroller.clientWidth;
    const { picture, lanes } = this.scene;
    const top = this.scroller.getBoundingClientRect().top + document.querySelector('[data-testid="stMain"]').scrollTop;
    const layout = layOut(picture, lanes, this.width, Math.max(LEAST_HEIGHT, Math.floor(innerHeight - top - 6)));
    this.scene.layout = layout;
    const set = (element, attributes) => Object.entries(attributes).forEach((pair) => element.setAttribute(...pair));
    const area = { width: layout.width, height: layout.height - HEADER };
    this.scroller.style.maxHeight = `${layout.height + (layout.width > this.width ? 16 : 0)}px`;
    Object.assign(this.sheet.style, { width: `${layout.width}px`, height: `${layout.fullHeight}px` });
    set(this.svg, { width: layout.width, height: layout.height });
    set(this.window, { ...area, viewBox: `0 ${HEADER} ${area.width} ${area.height}` });
    set(this.keys, { ...area, y: HEADER, "aria-label": this.data.words.keys });
    this.drawHeadings();
    this.drawRows();
  }

  drawHeadings() {
    const focused = this.headings.querySelector(":focus")?.dataset.stage;
    this.headings.replaceChildren();
    drawHeadings(this.headings, this.scene, this.playing?.name ?? this.opened);
    [...this.headings.querySelectorAll("[data-stage]")].find(({ dataset }) => dataset.stage === focused)?.focus();
  }

  drawRows() {
    this.scene.layout.scroll = this.scroller.scrollTop;
    this.rows.replaceChildren();
    drawRows(this.rows, this.scene);
    this.rows.querySelectorAll("[data-drawn]").forEach((group, index) => {
      group.classList.toggle("tc-waiting", this.step !== null && index > this.step);
      group.classList.toggle("tc-arriving", index === this.step);
    });
    this.point(this.spot);
  }

  get steps() {
    return [...this.scene.lanes.all.slice(1), this.scene.picture.answer];
  }

  get playing() {
    return this.steps[this.step ?? -1];
  }

  pointAt({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    this.point(clientY - top > HEADER && !this.playing ? spotAt(this.scene, clientX - left, clientY - top) : null);
  }

  point(spot) {
    const { words } = this.data;
    this.spot = spot;
    this.overlay.replaceChildren();
    this.rows.classList.toggle("tc-pointed", Boolean(spot));
    if (spot) drawSpot(this.overlay, this.scene, spot);
    const { picture, layout } = this.scene;
    const answer = layout.width > this.width ? `${picture.answer.label} ${percent(picture.answer.probability)} · ` : "";
    const told = this.playing && `${this.step + 1}/${this.steps.length} · ${this.playing.sentence}`;
    this.readout.textContent = told || (spot ? describe(this.scene, spot) : answer + words.hint);
    this.play.textContent = this.playing ? `■ ${words.stop}` : `▶ ${words.play}`;
    this.download.textContent = words.save;
  }

  press(event) {
    const heading = event.target.dataset.stage;
    if (event.key === "Enter" || event.key === " ") {
      this.open(heading ?? (this.spot?.lane.title && this.spot.lane.name));
    } else if (event.key in ARROWS && !heading) {
      this.moveTo(moved(this.scene, this.spot, ...ARROWS[event.key]));
    } else if (event.key === "Escape") {
      this.point(null);
    } else {
      return;
    }
    event.preventDefault();
  }

  moveTo(spot) {
    const { x, y, width } = this.scene.layout.box(spot.lane, spot.row);
    const left = x - this.scroller.scrollLeft;
    this.scroller.scrollLeft += Math.min(0, left - 8) + Math.max(0, left + width + 8 - this.width);
    this.scrollTo(y);
    this.point(spot);
  }

  open(stage) {
    if (!stage) return;
    this.opened = stage; // a second click leaves it open, so a double click does too
    this.playFrom(null);
    this.report("stage", stage);
  }

  playFrom(step) {
    clearTimeout(this.timer);
    [this.spot, this.step] = [null, step !== null && step < this.steps.length ? step : null];
    if (this.playing) {
      const { x, width } = this.scene.layout.slots.find(({ stages }) => stages.includes(this.playing));
      this.scroller.scrollTo({ left: x + width - this.width });
      this.timer = setTimeout(() => this.playFrom(step + 1), STEP);
    }
    this.drawHeadings();
    this.drawRows();
  }

  // The whole text, with no scrolling, on the page's own background.
  save() {
    const { picture, lanes } = this.scene;
    const layout = layOut(picture, lanes, Math.max(1100, this.width), this.scene.layout.fullHeight);
    const scene = { ...this.scene, layout: Object.assign(layout, { height: layout.fullHeight }) };
    const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector('[data-testid="stApp"]'));
    const svg = add(null, "svg", { width: layout.width, height: layout.height, color, "font-family": fontFamily });
    add(svg, "title", {}, this.data.title);
    add(svg, "rect", { width: "100%", height: "100%", fill: backgroundColor });
    drawHeadings(svg, scene, null);
    drawRows(svg, scene);
    const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: `${this.data.file}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector("#root");
  if (!root.view) {
    root.innerHTML = data.html; // an empty frame, with nothing of the user's in it
    root.view = new View(root);
  }
  root.view.show(data, setStateValue);
}
