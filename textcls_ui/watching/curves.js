// One chart of curves by epoch. The lines of the training in view grow with it, over those of earlier ones.
import { add, download, percent, shortened, widthOf, write } from "../inside/picture/svg.js";
import { element } from "./elements.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [46, 14, 46, 22];
const TYPE = 14;
const LOOKS = {
  main: { "stroke-width": 3 },
  beside: { "stroke-width": 2, "stroke-dasharray": "3 5" },
  previous: { "stroke-width": 4, opacity: 0.35 },
  earlier: { "stroke-width": 1.5, opacity: 0.25 },
};
const ROUND = [0.01, 0.1, 1, 10, 100].flatMap((power) => [1, 2, 5].map((digit) => digit * power));

function ticks(low, high) {
  const step = ROUND.find((one) => (high - low) / one <= 3.5) ?? high;
  const first = Math.ceil(low / step - 1e-6);
  return Array.from({ length: Math.floor(high / step + 1e-6) - first + 1 }, (_, place) => Number(((first + place) * step).toFixed(2)));
}

export class Chart {
  constructor(parent) {
    const holder = element(parent, "div", "tc-chart");
    this.svg = add(holder, "svg", { role: "img" });
    this.axes = add(this.svg, "g");
    this.lines = add(this.svg, "g");
    this.now = add(this.svg, "circle", { r: 6, fill: "currentColor", class: "tc-moving" });
    this.save = element(holder, "button", "tc-save-chart", "SVG");
    this.save.onclick = () => this.download();
  }

  draw(chart, data) {
    const { width, height } = this.svg.getBoundingClientRect();
    const drawn = JSON.stringify([chart, data.epochs, width]);
    if (drawn === this.drawn) return;
    Object.assign(this, { drawn, chart, width, height });
    const [low, high] = chart.range;
    // Most is learned in the first few steps, so a square root gives those more room.
    this.x = (epoch) => LEFT + (width - LEFT - RIGHT) * (epoch / data.epochs) ** (data.stretched ? 0.5 : 1);
    this.y = (value) => height - BOTTOM - ((height - TOP - BOTTOM) * (value - low)) / (high - low);
    this.axes.replaceChildren();
    this.lines.replaceChildren();
    this.pieces = [];
    this.svg.ariaLabel = chart.title;
    this.save.title = data.words.save;
    this.drawAxes(data);
    this.drawLegend();
    for (const line of chart.lines) this.drawLine(line, data.words);
  }

  drawAxes({ epochs, words, stretched }) {
    const { axes, chart, width, height } = this;
    write(axes, shortened(chart.title, 16, width - 40, 600), 0, 10, 16, { "font-weight": 600 });
    for (const value of ticks(...chart.range)) {
      add(axes, "path", { d: `M${LEFT} ${this.y(value)}H${width - RIGHT}`, stroke: "currentColor", opacity: 0.15 });
      write(axes, chart.percent ? `${Math.round(100 * value)}%` : `${value}`, LEFT - 8, this.y(value), TYPE, { "text-anchor": "end" });
    }
    write(axes, words.epoch, 0, height - 8, TYPE, { opacity: 0.75 });
    let before = Infinity;
    const marks = ROUND.filter((epoch) => epoch < epochs && epoch >= (stretched ? 0.1 : 1));
    for (const epoch of [0, ...marks, epochs].reverse()) {
      const x = this.x(epoch);
      if (before - x < 34 || (epoch && x - LEFT < 24)) continue;
      write(axes, `${epoch}`, x + (epoch ? 0 : 4), height - 8, TYPE, { "text-anchor": "middle" });
      before = x;
    }
  }

  drawLegend() {
    const named = this.chart.lines.filter(({ look }) => look !== "earlier").reverse();
    let x = 0;
    named.forEach(({ name, look }, place) => {
      const shown = shortened(name, TYPE, (this.width - x) / (named.length - place) - 32);
      add(this.axes, "path", { d: `M${x} 30h18`, stroke: "currentColor", ...LOOKS[look] });
      write(this.axes, shown, x + 22, 30, TYPE);
      x += 34 + widthOf(shown, TYPE);
    });
  }

  // Each piece is a point, with the stretch of line that leads to it.
  drawLine({ name, look, points }, words) {
    const { opacity = 1, ...stroke } = LOOKS[look];
    const line = add(this.lines, "g", { "data-line": look, opacity, fill: "currentColor" });
    const places = points.map(([epoch, value]) => [this.x(epoch), this.y(value)]);
    points.forEach(([epoch, value], place) => {
      const piece = add(line, "g", { class: "tc-piece" });
      const [cx, cy] = places[place];
      const d = `M${places[Math.max(0, place - 1)]}L${cx} ${cy}`;
      add(piece, "path", { d, stroke: "currentColor", "stroke-linecap": "round", ...stroke });
      if (look === "main" || points.length === 1) add(piece, "circle", { cx, cy, r: 3 });
      const shown = this.chart.percent ? percent(value) : value.toFixed(3);
      add(piece, "title", {}, `${name} · ${words.epoch} ${Number(epoch.toFixed(2))} · ${shown}`);
      if (look === "main" || look === "beside") this.pieces.push({ piece, epoch });
    });
  }

  // Without a snapshot, the lines are shown whole.
  show(snapshot) {
    for (const { piece, epoch } of this.pieces) piece.classList.toggle("tc-later", epoch > snapshot?.epoch);
    this.now.style.display = snapshot ? "" : "none";
    if (snapshot) this.now.style.transform = `translate(${this.x(snapshot.epoch)}px, ${this.y(snapshot[this.chart.field])}px)`;
  }

  download() {
    const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
    const svg = add(null, "svg", { width: this.width, height: this.height, color, "font-family": fontFamily });
    add(svg, "rect", { width: "100%", height: "100%", fill: backgroundColor });
    svg.append(this.axes.cloneNode(true), this.lines.cloneNode(true));
    download(svg, `${this.chart.field}.svg`);
  }
}
