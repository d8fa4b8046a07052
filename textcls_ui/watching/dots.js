// The validation texts as dots. Each lies in the region of the model's answer, the further out the surer the model is.
// With several labels a text, or very many classes, the two regions are "wrong" and "right".
import { add, filled, shortened, write } from "../inside/picture/svg.js";
import { element, hasClasses, namesOf } from "./elements.js";

const GOLDEN = (Math.sqrt(5) - 1) / 2;
const [TOP, BOTTOM, EDGE] = [28, 22, 9]; // the room for the labels, and beside the outermost dots
const REACH = 14; // how near the pointer must be

// Each dot keeps one place within its crowd. Together they fill a disc evenly, like a sunflower's seeds.
const seedOf = (number, count) => ({ radius: Math.sqrt((number + 0.5) / count), turn: (number * GOLDEN) % 1 });

function twoSides(svg, regions, width, height, words) {
  const [middle, half] = [width / 2, (height - TOP - BOTTOM) / 2];
  const heap = Math.min(0.62 * half, width / 8);
  regions.forEach(({ name, colour }, side) => {
    add(svg, "rect", { x: side * (middle + 1), width: middle - 1, height, rx: 10, fill: colour, opacity: 0.09 });
    const [x, anchor] = side ? [width - EDGE, "end"] : [EDGE, "start"];
    write(svg, shortened(name, 18, middle - 2 * EDGE, 600), x, TOP / 2 + 2, 18, { "text-anchor": anchor, "font-weight": 600 });
    write(svg, words.sure, x, height - BOTTOM / 2, 14, { "text-anchor": anchor, opacity: 0.75 });
  });
  write(svg, words.unsure, middle, height - BOTTOM / 2, 14, { "text-anchor": "middle", opacity: 0.75 });
  return (side, sureness, { radius, turn }) => {
    const [across, up] = [Math.cos(2 * Math.PI * turn), Math.sin(2 * Math.PI * turn)];
    const out = 3 + heap * radius * Math.abs(across) + sureness * (middle - heap - EDGE - 3);
    const spread = heap + Math.sqrt(sureness) * (half - heap - 3);
    return [middle + (side ? out : -out), TOP + half + spread * radius * up];
  };
}

function wedges(svg, regions, width, height) {
  const size = regions.length > 12 ? 12 : 15;
  const down = height / 2 - 20;
  const across = Math.min(2.2 * down, 0.34 * width);
  const at = (region, out) => {
    const angle = (2 * Math.PI * region) / regions.length;
    return [width / 2 + out * across * Math.sin(angle), height / 2 - out * down * Math.cos(angle)];
  };
  regions.forEach(({ name, colour }, region) => {
    const outline = `M${at(0, 0)}L${at(region + 0.02, 1)}A${across} ${down} 0 0 1 ${at(region + 0.98, 1)}Z`;
    add(svg, "path", { d: outline, fill: colour, opacity: 0.14 });
    const [x, y] = at(region + 0.5, 1 + 11 / down);
    const anchor = Math.abs(x - width / 2) < 2 ? "middle" : x < width / 2 ? "end" : "start";
    const room = Math.min(150, x, width - x) * (anchor === "middle" ? 2 : 1);
    const label = write(svg, shortened(name, size, room, 600), x, y, size, { "text-anchor": anchor, "font-weight": 600 });
    add(label, "title", {}, name);
  });
  return (region, sureness, { radius, turn }) => at(region + 0.1 + 0.8 * turn, 0.26 * radius + 0.7 * sureness);
}

export class Dots {
  pinned = null;
  pointed = null;

  constructor(svg, tip) {
    Object.assign(this, { svg, tip });
    svg.onpointermove = (event) => this.point(this.nearest(event));
    svg.onpointerleave = () => this.point(null);
    svg.onclick = (event) => this.pin(this.nearest(event));
    svg.onkeydown = (event) => this.press(event);
  }

  build(data) {
    const { svg } = this;
    const { timeline, labels, colours, words } = data;
    if (data.id !== this.data?.id) this.pinned = this.pointed = null;
    this.data = data;
    this.spots = [];
    this.tip.hidden = true;
    svg.replaceChildren();
    svg.ariaLabel = words.keys;
    svg.classList.toggle("tc-round", hasClasses(data) && labels.length > 2);
    if (!timeline.snapshots.length) return;
    const { width, height } = svg.getBoundingClientRect();
    const regions = hasClasses(data)
      ? labels.map((name, place) => ({ name, colour: colours[place] }))
      : [words.wrong, words.right].map((name) => ({ name, colour: data.shades.grey }));
    this.spotOf = (regions.length === 2 ? twoSides : wedges)(svg, regions, width, height, words);
    const r = Math.min(7, Math.max(2.8, 0.2 * Math.sqrt((width * height) / timeline.true.length)));
    const dot = (places) => add(svg, "circle", { r, fill: colours[places[0]] ?? data.shades.grey, class: "tc-dot" });
    this.circles = timeline.true.map(dot);
    this.ring = add(svg, "circle", { r: r + 5, class: "tc-ring" });
  }

  // A model that is fitted in one step has one snapshot. Its dots move there from the middle.
  heap() {
    const [snapshot] = this.data.timeline.snapshots;
    this.show(this.data, { ...snapshot, sureness: snapshot.sureness.map(() => 0) });
    this.svg.getBoundingClientRect(); // so that the browser takes this as the start of the transition
  }

  isRight(snapshot, number) {
    return String(snapshot.answers[number]) === String(this.data.timeline.true[number]);
  }

  show(data, snapshot) {
    Object.assign(this, { data, snapshot });
    this.spots = this.circles.map((circle, number) => {
      const isRight = this.isRight(snapshot, number);
      const region = hasClasses(data) ? snapshot.answers[number][0] : Number(isRight);
      const [x, y] = this.spotOf(region, snapshot.sureness[number] / 100, seedOf(number, this.circles.length));
      circle.style.transform = `translate(${x}px, ${y}px)`;
      circle.classList.toggle("tc-wrong", !isRight);
      return { x, y };
    });
    this.describe();
  }

  nearest({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    const distances = this.spots.map(({ x, y }) => Math.hypot(left + x - clientX, top + y - clientY));
    const least = Math.min(...distances);
    return least < REACH ? distances.indexOf(least) : null;
  }

  point(number) {
    this.pointed = number;
    this.describe();
  }

  pin(number) {
    this.pinned = number === this.pinned ? null : number;
    this.describe();
  }

  // The arrow keys go through the mistakes.
  press(event) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.key === "Escape") this.pin(null);
    if (!step) return;
    event.preventDefault();
    const wrong = [...this.spots.keys()].filter((number) => !this.isRight(this.snapshot, number));
    this.pin(wrong.at((wrong.indexOf(this.pinned) + step) % wrong.length) ?? null);
  }

  describe() {
    const { data, tip } = this;
    const number = this.pointed ?? this.pinned;
    if (!this.spots.length) return;
    tip.hidden = number === null;
    this.ring.style.visibility = tip.hidden ? "hidden" : "";
    if (tip.hidden) return;
    this.ring.style.transform = this.circles[number].style.transform;
    const { snapshots, true: truth } = data.timeline;
    const labels = { true: namesOf(truth[number], data), answer: namesOf(this.snapshot.answers[number], data) };
    const right = snapshots.filter((snapshot) => this.isRight(snapshot, number)).length;
    const record = snapshots.length > 1 ? filled(data.words.record, { right, count: snapshots.length }) : "";
    tip.replaceChildren();
    element(tip, "b", "", `${filled(data.words.labels, labels)} ${record}`);
    element(tip, "div", "", data.texts[number] || data.words.gone);
  }
}
