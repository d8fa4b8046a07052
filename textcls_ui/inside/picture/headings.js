// Draws the stages' names as a row of buttons, joined in the order in which they run.
import { add, curve, shortened, wrapped, write } from "./svg.js";

const [TOP, HEIGHT] = [3, 64];

function boxesOf({ x, width, stages }, margin) {
  const height = stages.length > 1 ? (HEIGHT + 3) / stages.length - 3 : 48;
  const top = stages.length > 1 ? TOP : TOP + (HEIGHT - height) / 2;
  const markOf = (stage, index) => (stages.length > 1 && stage.evidence && stage.places ? ["● ", "■ "][index] : "");
  return stages.map((stage, index) => ({ stage, mark: markOf(stage, index), x: x + margin, y: top + index * (height + 3), width: width - 2 * margin, height }));
}

function drawButton(parent, { stage, mark, x, y, width, height }, size, isOpen, colour) {
  const button = add(parent, "g", { role: "button", tabindex: 0, "aria-label": stage.title, "aria-pressed": isOpen, [stage.lines ? "data-opens" : "data-stage"]: stage.name });
  const looks = isOpen ? { stroke: colour, "stroke-width": 2, "fill-opacity": 0.2 } : { "fill-opacity": 0.09 };
  add(button, "rect", { x, y, width, height, rx: 8, fill: colour, ...looks });
  const lines = wrapped(mark + stage.title, size, width - 10, 600).map((line) => [shortened(line, size, width - 6, 600), size, 600]);
  if (stage.numbers && 14 * (lines.length + 1) <= height) lines.push([stage.shape.join(" × "), Math.max(11, size - 1), 400]);
  lines.forEach(([text, own, weight], line) => {
    const middle = y + height / 2 + 14 * (line - (lines.length - 1) / 2);
    write(button, text, x + width / 2, middle, own, { "text-anchor": "middle", "font-weight": weight });
  });
}

export function drawHeadings(parent, { layout, colours }, opened) {
  const columns = layout.slots.map((slot) => boxesOf(slot, layout.titleMargin));
  columns.forEach((boxes, index) => {
    for (const box of boxes) {
      for (const from of index > layout.firstStage ? columns[index - 1] : []) {
        const d = curve(from.x + from.width, from.y + from.height / 2, box.x, box.y + box.height / 2);
        add(parent, "path", { d, fill: "none", stroke: colours.attention, "stroke-width": 1.5, opacity: 0.6 });
      }
      drawButton(parent, box, layout.titleSize, box.stage.name === opened, colours.attention);
    }
  });
}
