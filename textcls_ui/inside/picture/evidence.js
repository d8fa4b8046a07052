// The view of the evidence: a dot for what each row holds, and a link for what it hands on.
// A spot is { lane, row } for a dot, or { link }.
import { add, filled, shortened, signed, sum, write } from "./svg.js";
import { colourOf } from "./words.js";

const MOST_RADIUS = 21;
const STEPS_ALONG = 24; // at which a link is measured, to find the one under the pointer

const sizeOf = (evidence) => sum((evidence ?? []).map(Math.abs));

// A dot's area is its share of its column's evidence. A column that holds little of the answer has small dots.
function scaleOf({ picture }, lane) {
  const logOdds = Math.abs(sum(picture.scores.values) + picture.answer.bias);
  const column = picture.columns.find((stages) => stages.includes(lane)) ?? [lane];
  const least = Math.min(logOdds, sizeOf(picture.scores.values));
  return Math.max(sum(column.map((stage) => sizeOf(stage.evidence))), least, 0.05);
}

export function dotOf(scene, lane, row) {
  const { layout, lanes } = scene;
  const radius = Math.min(MOST_RADIUS, 0.8 * layout.row) * Math.sqrt(Math.abs(lane.evidence[row]) / scaleOf(scene, lane));
  if (lane === lanes.answer) return { x: layout.answerX, y: layout.middle(), radius };
  const { x, middle } = layout.box(lane, row);
  const [part, parts] = layout.boxes.get(lane).part;
  return { x: x + 22 * (part - (parts - 1) / 2), y: middle, radius };
}

const endsOf = ({ lanes }, link) => [link.from, link.to].map(([name, row]) => ({ lane: lanes.named.get(name), row }));

// The four points of a link's curve, and its width. One that passes over another vector of the whole text bends round it.
function curveOf(scene, link) {
  const ends = endsOf(scene, link);
  const [from, to] = ends.map(({ lane, row }) => dotOf(scene, lane, row));
  const [first, last] = ends.map(({ lane }) => scene.layout.slots.findIndex(({ stages }) => stages.some(({ name }) => name === lane.name)));
  const between = scene.layout.slots.slice(first + 1, last).flatMap(({ stages }) => stages);
  const bend = ends[0].lane.places ? 0 : 46 * between.filter((stage) => sizeOf(stage.evidence) > 0.005).length;
  const middle = (from.x + to.x) / 2;
  const share = Math.abs(link.evidence) / Math.max(...ends.map(({ lane }) => scaleOf(scene, lane)), Math.abs(link.evidence));
  const points = [[from.x, from.y], [middle, from.y + bend], [middle, to.y + bend], [to.x, to.y]];
  return { points, width: Math.max(0.7, share * Math.min(26, scene.layout.row)) };
}

function drawLink(parent, scene, link, opacity) {
  const { points, width } = curveOf(scene, link);
  const looks = { fill: "none", stroke: colourOf(link.evidence, scene.colours), "stroke-width": width.toFixed(2), opacity };
  const [start, ...rest] = points.map((point) => point.map((value) => value.toFixed(1)).join(" "));
  return add(parent, "path", { d: `M${start}C${rest.join(" ")}`, ...looks });
}

function drawDot(parent, scene, lane, row) {
  const { x, y, radius } = dotOf(scene, lane, row);
  const looks = radius < 0.8 ? { r: 1, fill: "currentColor", opacity: 0.25 } : { r: radius.toFixed(2), fill: colourOf(lane.evidence[row], scene.colours) };
  const [part] = scene.layout.boxes.get(lane)?.part ?? [0];
  if (!part) return add(parent, "circle", { cx: x.toFixed(1), cy: y.toFixed(1), ...looks });
  const { r, ...paint } = looks; // the second of two stages that run side by side has squares of the same area
  const side = r * Math.sqrt(Math.PI);
  return add(parent, "rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, ...paint });
}

// Single terms stand on the left, and pairs on the right, between their two tokens.
function drawNames(parent, { layout }, stage) {
  for (const row of layout.seenRows(stage)) {
    const { x, middle } = layout.box(stage, row);
    const isPair = Number.isInteger((stage.places[row][0] + stage.places[row][1]) / 2);
    const size = Math.min(14, layout.tokenSize);
    write(parent, shortened(stage.rows[row], size, isPair ? 110 : 70), x + (isPair ? 4 : -4), middle, size, { "text-anchor": isPair ? "start" : "end" });
  }
}

// `group` gives the element that holds all of one stage, which Play reveals at once.
export function drawEvidence(group, scene) {
  for (const stage of scene.picture.columns.flat().filter(({ named }) => named)) drawNames(group(stage.name), scene, stage);
  scene.picture.links.forEach((link, index) => {
    const staysInItsRow = curveOf(scene, link).points.every(([, y], _, [[, first]]) => Math.abs(y - first) < 1);
    drawLink(group(link.to[0]), scene, link, staysInItsRow ? 0.3 : 0.55).dataset.link = index;
  });
  for (const lane of [...scene.picture.columns.flat(), scene.lanes.answer].filter(({ evidence }) => evidence)) {
    const parent = group(lane.name);
    for (const row of lane.evidence.keys()) drawDot(parent, scene, lane, row).dataset.evidence = lane.evidence[row];
    if (!lane.places && lane !== scene.lanes.answer && sizeOf(lane.evidence) > 0.005) {
      const { x, y, radius } = dotOf(scene, lane, 0);
      add(parent, "text", { x, y: y - radius - 6, "font-size": 14, fill: "currentColor", "text-anchor": "middle" }, signed(lane.evidence[0]));
    }
  }
}

function distanceTo({ points }, x, y) {
  const at = (t, axis) => [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3].reduce((total, weight, index) => total + weight * points[index][axis], 0);
  let nearest = Infinity;
  for (let step = 0; step < STEPS_ALONG; step++) {
    const [x1, y1, x2, y2] = [step, step + 1].flatMap((one) => [at(one / STEPS_ALONG, 0), at(one / STEPS_ALONG, 1)]);
    const along = Math.max(0, Math.min(1, ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2)));
    nearest = Math.min(nearest, Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1)));
  }
  return nearest;
}

export function evidenceAt(scene, x, y) {
  const found = [];
  for (const lane of scene.picture.columns.flat()) {
    for (const row of lane.evidence?.keys() ?? []) {
      const dot = dotOf(scene, lane, row);
      const distance = Math.hypot(x - dot.x, y - dot.y);
      if (distance <= Math.max(6, dot.radius)) found.push([distance - 100, { lane, row }]); // a dot comes before a link
    }
  }
  for (const link of scene.picture.links) {
    const curve = curveOf(scene, link);
    const distance = curve.points[0][0] <= x && x <= curve.points[3][0] ? distanceTo(curve, x, y) : Infinity;
    if (distance <= curve.width / 2 + 4) found.push([distance - curve.width / 4, { link }]);
  }
  return found.sort(([first], [second]) => first - second)[0]?.[1] ?? null;
}

const linksAt = ({ picture }, end, { lane, row }) => picture.links.filter((link) => link[end][0] === lane.name && link[end][1] === row);

export function drawEvidenceSpot(parent, scene, spot) {
  const links = spot.link ? [spot.link] : [...linksAt(scene, "to", spot), ...linksAt(scene, "from", spot)];
  for (const link of links) drawLink(parent, scene, link, 0.9);
  for (const { lane, row } of links.flatMap((link) => endsOf(scene, link))) drawDot(parent, scene, lane, row);
  for (const { lane, row } of spot.link ? endsOf(scene, spot.link) : [spot]) {
    const { x, y, radius } = dotOf(scene, lane, row);
    add(parent, "circle", { cx: x, cy: y, r: Math.max(3, radius) + 2, fill: "none", stroke: "currentColor", "stroke-width": 1.5 });
  }
}

const nameOf = ({ lane, row }) => (lane.places ? `“${lane.rows[row]}”` : lane.title);

export function describeEvidence(scene, spot) {
  const { words, picture } = scene;
  const { label } = picture.answer;
  if (spot.link) {
    const [from, to] = endsOf(scene, spot.link);
    const values = { stage: to.lane.title, score: signed(spot.link.evidence), label, row: nameOf(from), token: nameOf(to) };
    const moves = !to.lane.places ? words.gathers : values.row === values.token && from.row === to.row ? words.stays : words.moves;
    const rows = spot.link.heads.map(([head, score]) => filled(words.carrier, { head: head + 1, score: signed(score) })).join(words.comma);
    return [filled(moves, values), rows && filled(words.carriers, { rows })].join(" ").trim();
  }
  const { lane, row } = spot;
  const said = filled(lane.places ? words.holds : words.textHolds, { stage: lane.title, row: nameOf(spot), score: signed(lane.evidence[row]), label });
  const arriving = linksAt(scene, "to", spot).slice(0, 3);
  const rows = arriving.map((link) => `${nameOf(endsOf(scene, link)[0])} ${signed(link.evidence)}`).join(words.comma);
  return rows ? `${said} ${filled(words.readMost, { rows })}` : said;
}
