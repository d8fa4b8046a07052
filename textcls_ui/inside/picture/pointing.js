// In the view of the vectors: what is under the pointer, and drawing what it read and where it goes.
// A spot is { lane, row }, with `cell` for one number of the row, or `head` for a dot of attention.
import { add, curve, largest } from "./svg.js";
import { whatItRead, whereItGoes } from "./wiring.js";

const clamp = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));

export function vectorAt({ picture, lanes, layout }, x, y) {
  for (const lane of picture.columns.flat()) {
    const source = lanes.named.get(lane.sources[0]);
    for (const row of lane.attention ? layout.seenRows(source) : []) {
      for (const head of lane.attention[row].keys()) {
        const dot = layout.dot(lane, source, row, head);
        if (Math.abs(x - dot.x) <= dot.most && Math.abs(y - dot.y) <= layout.row / 2) return { lane: source, row, stage: lane, head };
      }
    }
    for (const row of layout.seenRows(lane)) {
      const box = layout.box(lane, row);
      if (Math.abs(x - box.x - box.width / 2) > box.width / 2 + 2 || Math.abs(y - box.middle) > box.height / 2 + 1) continue;
      const along = lane.places ? (x - box.x) / box.width : (y - box.y) / box.height;
      return { lane, row, cell: clamp(along * lane.numbers.length, lane.numbers.length) };
    }
  }
  return null;
}

// The spot after an arrow key. Sideways it goes to the row of the next lane that stands nearest.
export function moved({ lanes }, spot, across, down) {
  if (!spot?.lane) return { lane: lanes.tokens, row: 0 };
  const place = spot.lane.places?.[spot.row] ?? spot.place ?? [0, 1];
  const lane = lanes.all[lanes.all.indexOf(spot.lane) + across] ?? spot.lane;
  if (lane === spot.lane) return { lane, row: clamp(spot.row + down, lane.rows.length), place };
  if (!lane.rows.length || lane.evidence === null) return lane === lanes.all.at(-1) ? spot : moved({ lanes }, { lane, row: 0, place }, across, down);
  const distances = (lane.places ?? [place]).map(([top, bottom]) => Math.abs(top + bottom - place[0] - place[1]));
  return { lane, row: distances.indexOf(distances.reduce((a, b) => Math.min(a, b))), place };
}

function drawLinks(parent, links, { layout, colours }, backwards) {
  const top = Math.max(0.25, largest(links.map(({ weight }) => weight ?? 0)));
  for (const { lane, row, other, otherRow, weight, direct } of links) {
    if (!layout.isSeen(other, otherRow)) continue;
    const ends = [layout.box(lane, row), layout.box(other, otherRow)];
    const [from, to] = backwards ? ends.reverse() : ends;
    const share = weight === null ? 0.15 : weight / top;
    const looks = { stroke: weight === null ? "currentColor" : colours.attention, "stroke-width": 0.6 + 3.4 * share };
    const opacity = (direct ? 0.8 : 0.4) * (weight === null ? 1 : 0.25 + 0.75 * share);
    add(parent, "path", { d: curve(from.x + from.width + 2, from.middle, to.x - 2, to.middle), fill: "none", opacity, ...looks });
  }
}

function outline(parent, { x, y, width, height }, attributes) {
  add(parent, "rect", { x: x - 2, y: y - 1, width: width + 4, height: height + 2, rx: 3, fill: "none", stroke: "currentColor", ...attributes });
}

export function drawVectorSpot(parent, scene, spot) {
  const { lanes, layout } = scene;
  const start = spot.lane === lanes.scores ? lanes.tokens : spot.lane;
  const [read, goes] = [whatItRead(lanes, start, spot.row), whereItGoes(lanes, start, spot.row)];
  drawLinks(parent, read.links, scene, true);
  drawLinks(parent, start === lanes.tokens ? goes.links : goes.links.filter((link) => link.direct), scene, false);
  for (const [lane, rows] of start === lanes.tokens ? goes.reached : read.reached) {
    for (const row of [...rows].filter((one) => layout.isSeen(lane, one))) {
      const own = lane === start && row === spot.row;
      const looks = { "stroke-width": own ? 2 : 1, opacity: own ? 1 : 0.45, "data-lane": lane.name, "data-row": row };
      if (!lane.named || own) outline(parent, layout.box(lane, row), looks);
    }
  }
  if (spot.stage) {
    const { x, y, most } = layout.dot(spot.stage, spot.lane, spot.row, spot.head);
    add(parent, "circle", { cx: x, cy: y, r: most + 1, fill: "none", stroke: "currentColor", "stroke-width": 2 });
  }
}
