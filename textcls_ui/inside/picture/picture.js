// Inside's picture. It draws what textcls_core/explain/picture.py describes, and reports what was clicked as `choices`.
// Pointing, scrolling, playing and saving never ask the server.
import { describeEvidence, drawEvidence, drawEvidenceSpot, evidenceAt } from "./evidence.js";
import { drawHeadings } from "./headings.js";
import { describeIdea, drawIdea, ideaAt } from "./idea.js";
import { HEADER, layOut } from "./layout.js";
import { drawVectorSpot, moved, vectorAt } from "./pointing.js";
import { describeVector } from "./readout.js";
import { add, download, percent, shortened, write } from "./svg.js";
import { drawStage } from "./vectors.js";
import { lanesOf } from "./wiring.js";
import { describeWord, drawAnswer, drawScores, drawTokens, foldAt, shadeLine, wordAt } from "./words.js";

const LEAST_HEIGHT = 420;
const [SLIDE_WIDTH, SLIDE_HEIGHT, CAPTION] = [1280, 720, 30];
const [LEAST_STEP, FOR_A_CHARACTER] = [3200, 45]; // milliseconds for each stage under Play
const DOUBLE_CLICK = 500; // milliseconds in which a second click is dropped, since the first one changes the picture
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const VIEWS = {
  evidence: { draw: drawEvidence, spotAt: evidenceAt, drawSpot: drawEvidenceSpot, describe: describeEvidence },
  vectors: {
    draw: (group, scene) => scene.picture.columns.flat().forEach((stage) => drawStage(group(stage.name), stage, scene)),
    spotAt: vectorAt,
    drawSpot: drawVectorSpot,
    describe: describeVector,
  },
};

function drawRows(parent, scene) {
  const group = (name) => add(parent, "g", { "data-drawn": name });
  drawTokens(add(parent, "g"), scene);
  drawScores(group(scene.lanes.scores.name), scene);
  VIEWS[scene.picture.view].draw(group, scene);
  if (scene.lanes.idea) drawIdea(group(scene.lanes.idea.name), scene);
  drawAnswer(group(scene.picture.answer.name), scene);
}

class View {
  spot = null;
  step = null; // of Play

  constructor(root) {
    for (const name of ["play", "switch", "download", "readout", "scroller", "sheet"]) this[name] = root.querySelector(`.tc-${name}`);
    this.svg = add(this.sheet, "svg");
    this.headings = add(this.svg, "g");
    this.window = add(this.svg, "svg", { y: HEADER }); // it clips the rows
    [this.rows, this.overlay] = [add(this.window, "g", { class: "tc-rows" }), add(this.window, "g")];
    this.keys = add(this.window, "rect", { class: "tc-keys", tabindex: 0, role: "application", fill: "transparent" });

    this.svg.onpointermove = (event) => event.pointerType === "mouse" && this.pointAt(event);
    this.svg.onpointerdown = (event) => {
      const before = this.spot?.link;
      this.pointAt(event);
      this.isFirstTap = event.pointerType !== "mouse" && this.spot?.link !== before; // it only names a link's heads
    };
    this.svg.onpointerleave = ({ pointerType }) => pointerType === "mouse" && this.point(null);
    this.svg.onclick = (event) => this.click(event);
    this.switch.onclick = () => this.change({ view: this.scene.picture.view === "evidence" ? "vectors" : "evidence" });
    this.svg.onkeydown = (event) => this.press(event);
    this.scroller.onscroll = () => this.drawRows();
    this.play.onclick = () => this.playFrom(this.step === null ? 0 : null);
    this.download.onclick = () => this.save();
    new ResizeObserver(() => this.scroller.clientWidth !== this.width && this.draw()).observe(this.scroller);
    document.fonts.ready.then(() => this.draw());
  }

  show(data, report) {
    const [isNew, before] = [data.id !== this.data?.id, this.data?.picture.tokens ?? []];
    Object.assign(this, { data, report, choices: data.choices });
    if (isNew) {
      this.scene = { ...data, lanes: lanesOf(data.picture) };
      [this.spot, this.step] = [null, null];
      clearTimeout(this.timer);
    }
    const changed = isNew && before.length ? data.picture.tokens.findIndex((token, row) => token !== before[row]) : -1;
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
    const top = this.scroller.getBoundingClientRect().top + document.querySelector(".stMain").scrollTop;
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
    drawHeadings(this.headings, this.scene, this.playing?.name ?? this.choices.stage);
    [...this.headings.querySelectorAll("[data-stage]")].find(({ dataset }) => dataset.stage === focused)?.focus();
  }

  drawRows() {
    this.scene.layout.scroll = this.scroller.scrollTop;
    this.rows.replaceChildren();
    drawRows(this.rows, this.scene);
    const order = this.scene.lanes.all.filter(({ lines }) => !lines).map(({ name }) => name);
    const place = (name) => (order.includes(name) ? order.indexOf(name) : order.length);
    for (const group of this.rows.querySelectorAll("[data-drawn]")) {
      const ahead = this.playing ? place(group.dataset.drawn) - place(this.playing.name) : -1;
      group.classList.toggle("tc-waiting", ahead > 0);
      group.classList.toggle("tc-arriving", ahead === 0);
    }
    this.point(this.spot);
  }

  get steps() {
    const { scores, idea } = this.scene.lanes;
    const stages = this.scene.picture.columns.flat().flatMap((stage) => (stage.name === idea?.name ? [stage, idea] : stage));
    return [scores, ...stages.filter(({ evidence }) => evidence !== null), this.scene.picture.answer];
  }

  get playing() {
    return this.steps[this.step ?? -1];
  }

  pointAt({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    const [x, y, { layout, picture }] = [clientX - left, clientY - top, this.scene];
    const isBeforeStages = x < layout.slots[layout.firstStage].x;
    const beforeStages = x < layout.slots[0].width ? wordAt : (scene) => ideaAt(scene, y);
    const find = isBeforeStages ? beforeStages : VIEWS[picture.view].spotAt;
    this.point(y > HEADER && !this.playing ? find(this.scene, x, y) : null);
  }

  point(spot) {
    const { picture, layout, lanes, words } = this.scene;
    const view = VIEWS[picture.view];
    const isWord = [lanes.tokens, lanes.scores].includes(spot?.lane);
    const isIdea = Boolean(spot?.lane?.lines);
    const isDrawn = spot && !isIdea && (!isWord || (view === VIEWS.vectors && spot.row < picture.tokens.length));
    this.spot = spot;
    this.overlay.replaceChildren();
    this.rows.classList.toggle("tc-pointed", Boolean(isDrawn));
    if (spot?.lane) shadeLine(this.overlay, this.scene, spot);
    if (isDrawn) view.drawSpot(this.overlay, this.scene, spot);
    this.svg.style.cursor = this.changeAt(spot) ? "pointer" : "";

    const told = this.playing && `${this.step + 1}/${this.steps.length} · ${this.playing.sentence}`;
    const describe = isIdea ? describeIdea : isWord && describeWord;
    const pointed = spot && (describe ? describe(this.scene, spot.row) : view.describe(this.scene, spot));
    const hint = picture.folds.length ? words.hintOfFolds : (picture.idea?.sentence ?? words.hints[picture.view]);
    const { label, probability } = picture.answer.predicted ?? picture.answer;
    const answer = Object.assign(document.createElement("b"), { textContent: `${label} ${percent(probability)} · ` });
    const line = document.createElement("span");
    line.append(layout.width > this.width ? answer : "", told || pointed || hint); // the answer is always in view
    this.readout.replaceChildren(line);
    this.play.textContent = this.playing ? `■ ${words.stop}` : `▶ ${words.play}`;
    this.switch.textContent = words.switches[picture.view];
    this.switch.hidden = picture.answer.bias === null; // occlusion's scores have no evidence to follow
    this.download.textContent = words.save;
  }

  // What a click on this spot would change: it switches off a link's heads, or opens or closes a passage.
  changeAt(spot) {
    const { picture, lanes } = this.scene;
    if (spot?.link?.heads.length) {
      const { layer } = lanes.named.get(spot.link.to[0]);
      return { heads: [...this.choices.heads, ...spot.link.heads.map(([head]) => `${layer}.${head}`)] };
    }
    const fold = spot?.lane === lanes.tokens && foldAt(picture, spot.row);
    return fold && (fold.strongest || fold.lines[0] === spot.row) ? { passage: fold.click } : null;
  }

  change(changes) {
    if (performance.now() < this.changedAt + DOUBLE_CLICK) return;
    this.changedAt = performance.now();
    this.choose(changes);
  }

  choose(changes) {
    this.choices = { ...this.choices, ...changes };
    this.playFrom(null);
    this.report("choices", this.choices);
  }

  click({ target }) {
    const stage = target.closest("[data-stage]")?.dataset.stage ?? target.closest("[data-opens]")?.dataset.opens;
    const changes = !this.isFirstTap && this.changeAt(this.spot);
    if (stage) this.choose({ stage }); // a second click leaves it open, so a double click does too
    else if (changes) this.change(changes);
  }

  press(event) {
    const heading = event.target.dataset.stage ?? event.target.dataset.opens;
    if (event.key === "Enter" || event.key === " ") {
      const stage = heading ?? (this.spot?.lane?.title && this.spot.lane.name);
      const changes = stage ? { stage } : this.changeAt(this.spot);
      if (changes) this.choose(changes);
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

  playFrom(step) {
    clearTimeout(this.timer);
    [this.spot, this.step] = [null, step !== null && step < this.steps.length ? step : null];
    if (this.playing) {
      const { x, width } = this.scene.layout.slots.find(({ stages }) => stages.some(({ name }) => name === this.playing.name));
      this.scroller.scrollTo({ left: x + width - this.width });
      this.timer = setTimeout(() => this.playFrom(step + 1), Math.max(LEAST_STEP, FOR_A_CHARACTER * this.playing.sentence.length));
    }
    this.drawHeadings();
    this.drawRows();
  }

  // Every line of the picture, in the shape of a slide, on the page's own background.
  save() {
    const { picture, lanes } = this.scene;
    const { fullHeight } = layOut(picture, lanes, SLIDE_WIDTH, SLIDE_HEIGHT - CAPTION);
    const least = Math.max(SLIDE_WIDTH, ((fullHeight + CAPTION) * SLIDE_WIDTH) / SLIDE_HEIGHT);
    const layout = Object.assign(layOut(picture, lanes, least - 20, fullHeight), { height: fullHeight });
    const scene = { ...this.scene, layout };
    const width = Math.max(least, layout.width);
    const height = (width * SLIDE_HEIGHT) / SLIDE_WIDTH;
    const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
    const size = { width: SLIDE_WIDTH, height: SLIDE_HEIGHT, viewBox: `0 0 ${width} ${height}` };
    const svg = add(null, "svg", { ...size, color, "font-family": fontFamily });
    add(svg, "title", {}, this.data.title);
    add(svg, "rect", { width: "100%", height: "100%", fill: backgroundColor });
    const drawing = add(svg, "g", { transform: `translate(${(width - layout.width) / 2} ${(height - fullHeight - CAPTION) / 2})` });
    drawHeadings(drawing, scene, null);
    drawRows(drawing, scene);
    write(drawing, shortened(this.data.title, 14, layout.width), 4, fullHeight + CAPTION / 2, 14, { "data-caption": "" });
    download(svg, `${this.data.file}.svg`);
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
