// Plays a timeline of training (textcls_core/explain/timeline.py). Playing, sliding and pointing never ask the server.
// Each part is set to one snapshot at a time, and the transitions in watch.css make the movement between them.
import { filled, sum } from "../inside/picture/svg.js";
import { Chart } from "./curves.js";
import { Dots } from "./dots.js";
import { Matrix } from "./matrix.js";
import { Sentence } from "./sentence.js";

const [QUICKEST, SLOWEST, AT_THE_START, SLIDING] = [220, 1300, 800, 120]; // milliseconds
const LEAST_WIDTH = 200;
// Streamlit builds the view again when a run ends, and it must go on from where it was.
const places = (window.textclsWatched ??= new Map());

// Playing slows down where the dots move most.
function millisecondsBetween(before, after) {
  const moved = after.sureness.map((sureness, number) => {
    const isSameAnswer = String(before.answers[number]) === String(after.answers[number]);
    return isSameAnswer ? Math.abs(sureness - before.sureness[number]) : sureness + before.sureness[number];
  });
  return Math.min(SLOWEST, QUICKEST + (35 * sum(moved)) / moved.length);
}

class View {
  constructor(root) {
    const part = (name) => root.querySelector(`.tc-${name}`);
    for (const name of ["watch", "replay", "slider", "when", "title", "big", "said", "charts", "waiting-for", "guide"]) {
      this[name] = part(name);
    }
    this.sentence = new Sentence(part("followed"));
    this.dots = new Dots(part("dots"), part("tip"));
    this.matrix = new Matrix(part("matrix"));
    this.curves = [];
    this.replay.onclick = () => this.toggle();
    this.slider.oninput = () => this.go(Number(this.slider.value), false, SLIDING);
    new ResizeObserver(() => this.watch.clientWidth !== this.width && this.draw()).observe(this.watch);
  }

  get last() {
    return this.data.timeline.snapshots.length - 1;
  }

  show(data) {
    const isNew = data.id !== this.data?.id;
    this.data = data;
    if (isNew) {
      this.stopTimer();
      const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
      if (!places.has(data.id)) {
        const isPlaying = data.live || data.autoplay;
        places.set(data.id, { at: isPlaying && !isStill ? 0 : Infinity, isPlaying });
      }
      this.place = places.get(data.id);
    }
    if (data.live && !this.place.wasLive) this.place.isPlaying = true; // it has been resumed
    this.place.wasLive = data.live;
    this.draw();
  }

  draw() {
    const { data, watch } = this;
    this.width = watch.clientWidth;
    if (this.width < LEAST_WIDTH) return; // the page is still being laid out
    const isFitted = this.last === 0 && !data.timeline.steps;
    watch.classList.toggle("tc-curves-alone", this.last < 0 && !data.live);
    watch.classList.toggle("tc-tall", data.tall);
    watch.classList.toggle("tc-fitted", isFitted);
    watch.classList.toggle("tc-empty", this.last < 0);
    this.title.textContent = data.title;
    this["waiting-for"].textContent = data.waiting;
    this.guide.textContent = data.guide;
    this.slider.max = Math.max(0, this.last);
    this.slider.ariaLabel = data.words.slider;

    const charts = isFitted ? [] : data.charts;
    if (charts.length !== this.curves.length) {
      this.charts.replaceChildren();
      this.curves = charts.map(() => new Chart(this.charts));
    }
    charts.forEach((chart, number) => this.curves[number].draw(chart, data));
    const shape = JSON.stringify([data.id, this.width, this.last < 0, data.labels, data.timeline.tokens, data.words]);
    if (shape !== this.shape) {
      this.shape = shape;
      for (const part of [this.sentence, this.dots, this.matrix]) part.build(data);
      if (isFitted && this.place.isPlaying) this.dots.heap();
    }
    this.go(this.place.at, this.place.isPlaying, isFitted ? SLOWEST : this.milliseconds);
  }

  toggle() {
    const isOver = this.place.at >= this.last && !this.data.live;
    this.stopTimer();
    if (isOver) this.go(0, true, SLIDING);
    else this.go(this.place.at, !this.place.isPlaying);
  }

  stopTimer() {
    clearTimeout(this.timer);
    this.timer = null;
  }

  // `at` is Infinity while the view keeps to the latest snapshot.
  go(at, isPlaying, milliseconds = QUICKEST) {
    const { data, last } = this;
    this.milliseconds = milliseconds;
    Object.assign(this.place, { at, isPlaying: isPlaying && (at < last || data.live) });
    this.watch.style.setProperty("--move", `${milliseconds}ms`);
    this.replay.classList.toggle("tc-pause", this.place.isPlaying);
    this.replay.ariaLabel = this.replay.title = data.words[this.place.isPlaying ? "pause" : "play"];
    this.showSnapshot(Math.min(at, last));
    if (!this.place.isPlaying) this.stopTimer();
    else if (at < last) this.timer ??= setTimeout(() => this.advance(), at ? milliseconds : AT_THE_START);
  }

  advance() {
    this.timer = null;
    const [now, next] = this.data.timeline.snapshots.slice(this.place.at);
    if (next && this.watch.isConnected) this.go(this.place.at + 1, true, millisecondsBetween(now, next));
  }

  showSnapshot(at) {
    const { timeline, words } = this.data;
    const snapshot = timeline.snapshots[at];
    for (const chart of this.curves) chart.show(snapshot);
    this.slider.value = at;
    this.when.textContent = "";
    if (!snapshot) return;
    const count = timeline.true.length;
    const isWhole = count === timeline.validation_texts;
    const right = Math.round(snapshot.accuracy * count);
    this.big.textContent = isWhole ? this.data.accuracies[at] : right;
    this.said.textContent = filled(isWhole ? words.ofAll : words.ofSample, { count });
    const step = filled(words.step, { step: snapshot.step, steps: timeline.steps });
    this.when.textContent = this.slider.ariaValueText = snapshot.step ? step : words.before;
    this.sentence.show(snapshot.reading);
    this.dots.show(this.data, snapshot);
    this.matrix.show(snapshot);
  }
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector("#root");
  if (!root.view) {
    root.innerHTML = data.html; // an empty frame, with nothing of the user's in it
    root.view = new View(root);
  }
  root.view.show(data);
}
