// One chart of curves by epoch. The lines of the training in view grow with it, over those of earlier ones.
import { add, download, percent, shortened, widthOf, write } from "../inside/picture/svg.js";
import { element } from "./elements.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [46, 14, 46, 22];
const TYPE = 14;
const LOOKS = {
  main: { "stroke-width": 3 },
  beside: { "stroke-width": 2, "stroke-dasharray": "5 4" },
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
  constructor(parent, number) {
    const holder = element(parent, "div", "tc-chart");
    this.svg = add(holder, "svg", { role: "img" });
    this.behind = add(this.svg, "g");
    this.curtain = add(add(this.svg, "clipPath", { id: `grown-${number}` }), "rect", { x: -4000, width: 4005, height: 400, class: "tc-moving" });
    this.growing = add(this.svg, "g", { "clip-path": `url(#grown-${number})` });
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
    this.behind.replaceChildren();
    this.growing.replaceChildren();
    this.svg.ariaLabel = chart.title;
    this.save.title = data.words.save;
    this.drawAxes(data);
    this.drawLegend();
    for (const line of chart.lines) this.drawLine(line, data.words);
  }

  drawAxes({ epochs, words, stretched }) {
    const { behind, chart, width, height } = this;
    write(behind, shortened(chart.title, 16, width - 40, 600), 0, 10, 16, { "font-weight": 600 });
    for (const value of ticks(...chart.range)) {
      add(behind, "path", { d: `M${LEFT} ${this.y(value)}H${width - RIGHT}`, stroke: "currentColor", opacity: 0.15 });
      write(behind, chart.percent ? `${Math.round(100 * value)}%` : `${value}`, LEFT - 8, this.y(value), TYPE, { "text-anchor": "end" });
    }
    write(behind, words.epoch, 0, height - 8, TYPE, { opacity: 0.75 });
    let before = Infinity;
    const marks = ROUND.filter((epoch) => epoch < epochs && epoch >= (stretched ? 0.1 : 1));
    for (const epoch of [0, ...marks, epochs].reverse()) {
      const x = this.x(epoch);
      if (before - x < 34 || (epoch && x - LEFT < 24)) continue;
      write(behind, `${epoch}`, x + (epoch ? 0 : 4), height - 8, TYPE, { "text-anchor": "middle" });
      before = x;
    }
  }

  drawLegend() {
    const named = this.chart.lines.filter(({ look }) => look !== "earlier").reverse();
    let x = 0;
    named.forEach(({ name, look }, place) => {
      const shown = shortened(name, TYPE, (this.width - x) / (named.length - place) - 32);
      add(this.behind, "path", { d: `M${x} 30h18`, stroke: "currentColor", ...LOOKS[look] });
      write(this.behind, shown, x + 22, 30, TYPE);
      x += 34 + widthOf(shown, TYPE);
    });
  }

  drawLine({ name, look, points }, words) {
    const group = add(look === "main" || look === "beside" ? this.growing : this.behind, "g", { "data-line": look });
    const places = points.map(([epoch, value]) => [this.x(epoch), this.y(value)]);
    const looks = { fill: "none", stroke: "currentColor", "stroke-linejoin": "round", "stroke-linecap": "round" };
    add(add(group, "polyline", { points: places.join(" "), ...looks, ...LOOKS[look] }), "title", {}, name);
    points.forEach(([epoch, value], place) => {
      const [cx, cy] = places[place];
      const opacity = look === "main" ? 1 : points.length === 1 ? 0.35 : 0; // an unseen point still shows its value
      const shown = this.chart.percent ? percent(value) : value.toFixed(3);
      const point = add(group, "circle", { cx, cy, r: 3, fill: "currentColor", opacity });
      add(point, "title", {}, `${name} · ${words.epoch} ${Number(epoch.toFixed(2))} · ${shown}`);
    });
  }

  // Without a snapshot, the lines are shown whole.
  show(snapshot) {
    const x = snapshot ? this.x(snapshot.epoch) : this.width;
    this.curtain.style.transform = `translate(${x}px, 0)`;
    this.now.style.display = snapshot ? "" : "none";
    if (snapshot) this.now.style.transform = `translate(${x}px, ${this.y(snapshot[this.chart.field])}px)`;
  }

  download() {
    const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
    const svg = add(null, "svg", { width: this.width, height: this.height, color, "font-family": fontFamily });
    add(svg, "rect", { width: "100%", height: "100%", fill: backgroundColor });
    svg.append(this.behind.cloneNode(true), ...this.growing.cloneNode(true).children);
    download(svg, `${this.chart.field}.svg`);
  }
}
