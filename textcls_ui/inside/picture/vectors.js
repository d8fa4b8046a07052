// The view of the vectors: strips of cells, attention's dots, and the ribbons that merge rows.
import { add, curve, largest, ribbon, shortened, sum, write } from "./svg.js";
import { readsOf } from "./wiring.js";

const SHADES = 12; // cells of one shade are one path, which keeps the picture light

function drawCells(parent, stage, { layout, colours }) {
  const paths = new Map();
  let grounds = "";
  const rectangle = (x, y, width, height) => `M${x.toFixed(1)} ${y.toFixed(1)}h${width.toFixed(2)}v${height.toFixed(2)}h${(-width).toFixed(2)}z`;
  for (const row of layout.seenRows(stage)) {
    const { x, y, width, height } = layout.box(stage, row);
    const values = stage.values[row];
    grounds += rectangle(x, y, width, height);
    values.forEach((value, cell) => {
      const size = Math.min(1, Math.abs(value) / stage.scale);
      const isBar = values.length === 1 && stage.places;
      const shade = Math.sign(value) * (isBar ? SHADES - 2 : Math.round(SHADES * size));
      const step = (stage.places ? width : height) / values.length;
      const place = stage.places ? [x + cell * step, y, isBar ? size * width : step, height] : [x, y + cell * step, width, step];
      if (shade) paths.set(shade, (paths.get(shade) ?? "") + rectangle(...place));
    });
  }
  add(parent, "path", { d: grounds, fill: "currentColor", opacity: 0.05 });
  for (const [shade, d] of paths) {
    const fill = shade > 0 ? colours.positive : colours.negative;
    add(parent, "path", { d, fill, "fill-opacity": Math.abs(shade) / SHADES, "shape-rendering": "crispEdges" });
  }
}

// Single tokens stand on the left, and pairs on the right, between their two tokens.
function drawNames(parent, stage, { layout }) {
  const size = Math.min(14, layout.tokenSize);
  for (const row of layout.seenRows(stage)) {
    const { x, width, middle } = layout.box(stage, row);
    const [first, last] = stage.spans[row];
    const [left, room] = last > first ? [x + 0.4 * width, 0.6 * width] : [x, 0.38 * width];
    const count = stage.values[row][0] > 1 ? ` ×${stage.values[row][0]}` : "";
    write(parent, shortened(stage.rows[row] + count, size, room), left, middle, size);
  }
}

function drawDots(parent, stage, source, { layout, colours }) {
  const top = largest(stage.attention.flat());
  for (const row of layout.seenRows(source)) {
    stage.attention[row].forEach((weight, head) => {
      const { x, y, most } = layout.dot(stage, source, row, head);
      const r = Math.max(1, most * Math.sqrt(weight / (top || 1))); // the area shows the weight
      add(parent, "circle", { cx: x, cy: y, r, fill: colours.attention, opacity: 0.85, "data-weight": weight });
    });
  }
}

// Many rows flow into one. Each ribbon's share of the row that it reaches is its weight.
function drawMerging(parent, stage, source, { layout, colours }) {
  let d = "";
  for (const row of stage.places ? layout.seenRows(stage) : [0]) {
    const [target, reads] = [layout.box(stage, row), readsOf(stage, row, source)];
    const total = sum(reads.map(([, weight]) => weight ?? 1)) || 1;
    let y = target.y;
    for (const [read, weight] of source.places ? reads : reads.slice(-1)) {
      const thickness = source.places ? (target.height * (weight ?? 1)) / total : target.height;
      const from = layout.box(source, read);
      const dot = stage.attention && layout.dot(stage, source, read, stage.attention[0].length - 1);
      const [x, start] = dot ? [dot.x, dot.y] : [from.x + from.width, from.middle];
      const width = Math.min(thickness, dot ? dot.most : from.height);
      if (layout.isSeen(source, read)) d += ribbon(x, start, width, target.x, y + thickness / 2, thickness);
      y += thickness;
    }
  }
  add(parent, "path", { d, fill: stage.attention ? colours.attention : "currentColor", opacity: stage.attention ? 0.22 : 0.06 });
}

// A line from each row to the same row of the next stage. Where two stages run side by side, the line forks.
function drawJoints(parent, stage, source, { layout }) {
  let d = "";
  for (const row of layout.seenRows(stage).filter((one) => one < source.rows.length)) {
    const [from, to] = [layout.box(source, row), layout.box(stage, row)];
    d += curve(from.x + from.width + 2, from.middle, to.x - 2, to.middle);
  }
  add(parent, "path", { d, fill: "none", stroke: "currentColor", opacity: 0.28 });
}

// A bracket round the members of each group, such as the words of a sentence.
function drawBrackets(parent, stage, { layout }) {
  const x = layout.boxes.get(stage).dotsX - 5;
  const d = stage.weights.map((members) => `M${x + 4} ${layout.y(members[0][0]) + 3}H${x}V${layout.y(members.at(-1)[0] + 1) - 3}h4`);
  add(parent, "path", { d: d.join(""), fill: "none", stroke: "currentColor", opacity: 0.45 });
}

export function drawStage(parent, stage, scene) {
  const sources = stage.sources.map((name) => scene.lanes.named.get(name));
  for (const source of stage.attention ? sources.slice(0, 1) : sources) {
    if (stage.attention || !stage.places) drawMerging(parent, stage, source, scene);
    else if (source.places && source !== scene.lanes.tokens) drawJoints(parent, stage, source, scene);
  }
  if (stage.attention) drawDots(parent, stage, sources[0], scene);
  if (stage.attention && stage.places) drawBrackets(parent, stage, scene);
  (stage.named ? drawNames : drawCells)(parent, stage, scene);
}
