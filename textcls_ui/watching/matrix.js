// The dots' confusion matrix. With several labels a text, it counts the yes or no for each label.
import { add, shortened, write } from "../inside/picture/svg.js";
import { hasClasses } from "./elements.js";

const [TITLE, STRIPE] = [18, 8]; // the room for an axis's title, and for the colours of its classes
const SIZE = 144;
const LEAST_CELL = 19; // in which a count can be read

export class Matrix {
  constructor(svg) {
    this.svg = svg;
  }

  build(data) {
    const { svg } = this;
    const { timeline, words, shades } = data;
    this.data = data;
    this.cells = [];
    svg.replaceChildren();
    svg.ariaLabel = words.matrix;
    if (!timeline.snapshots.length || !(hasClasses(data) || timeline.multi_label)) return;
    const [names, colours] = timeline.multi_label ? [[words.no, words.yes], [shades.grey, shades.attention]] : [data.labels, data.colours];
    svg.setAttribute("viewBox", `0 0 ${SIZE} ${SIZE}`);
    const start = TITLE + STRIPE;
    const side = SIZE - start;
    const cell = side / names.length;
    const looks = { "text-anchor": "middle", opacity: 0.75 };
    write(svg, words.answer, start + side / 2, TITLE / 2 - 1, 14, looks);
    write(svg, words.truth, 0, 0, 14, { ...looks, transform: `translate(${TITLE / 2 - 1} ${start + side / 2}) rotate(-90)` });
    this.cells = names.map((name, row) => {
      const [from, fill] = [start + row * cell, colours[row]];
      add(svg, "rect", { x: TITLE, y: from, width: STRIPE - 3, height: cell - 1, fill });
      add(svg, "rect", { x: from, y: TITLE, width: cell - 1, height: STRIPE - 3, fill });
      return names.map((answer, column) => {
        const [x, y] = [start + column * cell, from];
        const group = add(svg, "g");
        const box = add(group, "rect", { x, y, width: cell - 1, height: cell - 1, rx: 2, fill, class: "tc-cell" });
        const count = write(group, "", x + cell / 2, y + cell / 2, Math.min(22, 0.6 * cell), { "text-anchor": "middle" });
        count.style.display = cell < LEAST_CELL ? "none" : "";
        if (timeline.multi_label) write(group, shortened(`${name} → ${answer}`, 11, cell), x + cell / 2, y + 10, 11, looks);
        return { box, count, title: add(group, "title"), name: `${name} → ${answer}` };
      });
    });
  }

  show({ answers }) {
    const { timeline, labels } = this.data;
    if (!this.cells.length) return;
    const counts = this.cells.map((row) => row.map(() => 0));
    timeline.true.forEach((truth, number) => {
      if (!timeline.multi_label) counts[truth[0]][answers[number][0]] += 1;
      else for (const label of labels.keys()) counts[Number(truth.includes(label))][Number(answers[number].includes(label))] += 1;
    });
    this.cells.forEach((cells, row) => {
      const total = counts[row].reduce((sum, count) => sum + count) || 1;
      cells.forEach(({ box, count, title, name }, column) => {
        box.style.fillOpacity = 0.05 + (0.6 * counts[row][column]) / total;
        count.textContent = counts[row][column];
        title.textContent = `${name}: ${counts[row][column]}`;
      });
    });
  }
}
