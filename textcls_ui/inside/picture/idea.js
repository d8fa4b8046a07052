// Draws a paper's own idea: a violet lane beside the scores, and what it adds to the stages.
import { dotOf } from "./evidence.js";
import { add, shortened, widthOf, write } from "./svg.js";

const BAR = 44;

export const ideaWidth = ({ idea }, between) => (idea.neighbours ? between(150, 250) : BAR + 52 + (idea.hasNames ? 62 : 0));

function drawMeter(parent, { layout, colours }, line, x, y) {
  const size = Math.min(14, layout.tokenSize);
  if (line.value === null) return;
  add(parent, "rect", { x, y: y - 4, width: BAR, height: 8, rx: 2, fill: "currentColor", opacity: 0.08 });
  add(parent, "rect", { x, y: y - 4, width: BAR * line.bar, height: 8, rx: 2, fill: colours.attention });
  write(parent, line.shown, x + BAR + 5, y, size, { "data-idea": line.value });
}

// A word's neighbours stand in its row, each with an edge to the word's node.
function drawNeighbours(parent, scene, names, row, y) {
  const { lanes, layout, colours } = scene;
  const { x, width } = layout.boxes.get(lanes.idea);
  const size = Math.min(13, layout.tokenSize);
  const node = nodeOf(scene, row);
  const room = width / scene.picture.idea.neighbours;
  names.forEach((name, rank) => {
    const left = x + width - (rank + 1) * room;
    const text = shortened(name, size, room - 14);
    const [start, top] = [left + 10 + widthOf(text, size) / 2, y - layout.row / 2 + 1];
    const d = rank ? `M${start} ${y - size / 2}Q${start} ${top} ${start + 14} ${top}H${x + width}Q${node.x} ${top} ${node.x} ${y}` : `M${left + 12 + widthOf(text, size)} ${y}H${node.x}`;
    add(parent, "path", { d, fill: "none", stroke: colours.attention, opacity: 0.45 });
    add(parent, "circle", { cx: left + 4, cy: y, r: 3, fill: colours.attention });
    write(parent, text, left + 10, y, size, { "data-neighbour": row });
  });
}

function nodeOf(scene, row) {
  const words = scene.picture.columns[0][0];
  return words.evidence ? dotOf(scene, words, row) : { x: scene.layout.box(words, row).x, y: scene.layout.box(words, row).middle };
}

// The nearest training documents stand below the text, with edges to the words that they share with it.
function drawDocuments(parent, scene) {
  const { picture, layout, colours } = scene;
  picture.idea.documents.forEach((document, index) => {
    const [x, y] = [nodeOf(scene, 0).x + 26 + 14 * index, layout.y(layout.biasRow + 1.5 + index)];
    for (const row of document.lines) {
      const node = nodeOf(scene, row);
      add(parent, "path", { d: `M${x} ${y}C${x} ${node.y} ${x} ${node.y} ${node.x} ${node.y}`, fill: "none", stroke: colours.attention, opacity: 0.4, "stroke-dasharray": "3 3" });
    }
    add(parent, "rect", { x: x - 5, y: y - 5, width: 10, height: 10, fill: colours.attention });
    const size = Math.min(14, layout.tokenSize);
    write(parent, shortened(document.name, size, layout.width - x - 14), x + 11, y, size, { "data-document": index });
  });
}

// An arrow from each row of a stage to the next, such as the context that a sentence hands on.
function drawChain(parent, scene) {
  const { picture, lanes, layout, colours } = scene;
  const stage = lanes.named.get(picture.idea.name);
  if (!stage.evidence) return;
  const dots = stage.rows.map((_, row) => dotOf(scene, stage, row));
  dots.slice(1).forEach((to, index) => {
    const [top, bottom] = [dots[index].y + dots[index].radius + 3, to.y - to.radius - 3];
    if (bottom - top < 6) return;
    add(parent, "path", { d: `M${to.x} ${top}V${bottom}m-5 -7l5 7l5 -7`, fill: "none", stroke: colours.attention, "stroke-width": 2.5, "data-chain": index });
    if (bottom - top > 1.5 * layout.row) write(parent, picture.idea.chain, to.x + 8, (top + bottom) / 2, 14, { fill: colours.attention, "font-weight": 600 });
  });
}

export function drawIdea(parent, scene) {
  const { picture, lanes, layout } = scene;
  const { x } = layout.boxes.get(lanes.idea);
  for (const row of layout.seenRows(lanes.idea)) {
    const [line, y] = [picture.idea.lines[row], layout.y(row + 0.5)];
    if (picture.idea.neighbours) drawNeighbours(parent, scene, line.names, row, y);
    else if (line.names.length) write(parent, shortened(line.names[0], 14, 60), x, y, Math.min(14, layout.tokenSize));
    drawMeter(parent, scene, line, x + (picture.idea.hasNames ? 62 : 0), y);
  }
  drawDocuments(parent, scene);
  if (picture.idea.chain) drawChain(parent, scene);
}

export function ideaAt({ picture, lanes, layout }, y) {
  const row = Math.floor((y - layout.y(0)) / layout.row);
  return row >= 0 && row < picture.tokens.length ? { lane: lanes.idea, row } : null;
}

export const describeIdea = ({ picture }, row) => picture.idea.lines[row].sentence || picture.idea.sentence;
