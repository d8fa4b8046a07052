// Draws the two ends that both views share: the tokens with their scores, and the answer.
import { add, filled, largest, percent, shortened, signed, sum, widthOf, wrapped, write } from "./svg.js";

export const colourOf = (evidence, colours) => (evidence < 0 ? colours.against : colours.for);

// The passage that a click on this line opens, or else the smallest open one that holds it.
export function foldAt({ folds }, row) {
  const around = folds.filter(({ lines: [first, last] }) => first <= row && row <= last);
  return around.find(({ strongest }) => strongest) ?? around.at(-1);
}

function drawFolds(parent, { picture, layout }) {
  for (const { lines, strongest } of picture.folds) {
    const [top, bottom] = [layout.y(lines[0] + 0.5), layout.y(lines[1] + 1)];
    const d = strongest ? `M5 ${top - 5}l8 5l-8 5z` : `M3 ${top - 4}h10l-5 8z`;
    add(parent, "path", { d, fill: "currentColor", opacity: 0.6, "data-fold": strongest ? "closed" : "open" });
    if (!strongest) add(parent, "path", { d: `M8 ${top + 7}V${bottom - 4}h5`, fill: "none", stroke: "currentColor", opacity: 0.35 });
  }
}

export function drawTokens(parent, scene) {
  const { picture, lanes, layout, words } = scene;
  const { x, width } = layout.boxes.get(lanes.tokens);
  const [unknown, first] = [new Set(picture.unknown), picture.columns[0][0]];
  const name = (text, y, more) =>
    write(parent, shortened(text, layout.tokenSize, width + 2), x + width, y, layout.tokenSize, { "text-anchor": "end", ...more });
  for (const row of layout.seenRows(lanes.tokens)) {
    const looks = unknown.has(row) ? { "font-style": "italic", "text-decoration": "underline dotted" } : {};
    const place = foldAt(picture, row)?.strongest ? { x, "text-anchor": "start" } : {};
    const y = layout.y(row + 0.5);
    name(picture.tokens[row], y, { ...looks, ...place, "data-token": row });
    add(parent, "path", { d: `M${layout.slots[layout.firstStage].x} ${y}H${layout.slots.at(-1).x}`, stroke: "currentColor", opacity: 0.06 });
  }
  first.places?.forEach(([top], row) => {
    if (top < 0 || top >= picture.tokens.length) name(first.rows[row], layout.y(top + 0.5), { "font-style": "italic" });
  });
  if (picture.answer.bias !== null) name(words.bias, layout.y(layout.biasRow + 0.5), { "font-style": "italic" });
  drawFolds(parent, scene);
}

// The bars are on the tokens' scale. A bias that is larger than any token is cut, and ends in an arrow.
export function drawScores(parent, { picture, lanes, layout, colours }) {
  const { x, width, number } = layout.boxes.get(lanes.scores);
  const { values } = picture.scores;
  const scale = Math.max(0.25, largest(values.map(Math.abs)));
  const draw = (score, line, row) => {
    const [y, half] = [layout.y(line + 0.5), Math.min(7, layout.row / 4)];
    const length = Math.max(0.7, (width - number - 10) * Math.min(1, Math.abs(score) / scale));
    const end = Math.abs(score) > scale ? `l6 ${half}l-6 ${half}` : `v${2 * half}`;
    add(parent, "path", { d: `M${x + number + 4} ${y - half}h${length}${end}h${-length}z`, fill: colourOf(score, colours) });
    write(parent, signed(score), x + number, y, Math.min(15, layout.tokenSize), { "text-anchor": "end", "data-score": row, "font-variant-numeric": "tabular-nums" });
  };
  for (const row of layout.seenRows(lanes.scores)) draw(values[row], row, row);
  if (picture.answer.bias !== null) draw(picture.answer.bias, layout.biasRow, values.length);
}

export function drawAnswer(parent, { picture, layout, words }) {
  const x = layout.answerX + (picture.view === "evidence" ? 26 : 0);
  const room = layout.width - x;
  const { label, probability, unsure, predicted, rival, bias } = picture.answer;
  const size = widthOf(label, 26, 700) <= room ? 26 : 18;
  const other = (one) => `${shortened(one.label, 14, room - 44)} ${percent(one.probability)}`;
  const lines = wrapped(label, size, room, 700).map((line) => [line, size, 700]);
  lines.push([percent(probability), 24, 400]);
  if (unsure) lines.push([words.unsure, 15, 600]);
  if (rival) lines.push([other(rival), 14, 400]);
  if (bias !== null) {
    const tokens = sum(picture.scores.values);
    lines.push(["", 4, 400], [filled(words.ofTokens, { score: signed(tokens) }), 14, 400]);
    lines.push([filled(words.ofBias, { score: signed(bias) }), 14, 400]);
    lines.push([filled(words.logOdds, { score: signed(tokens + bias) }), 14, 600]);
  }
  if (predicted) lines.push(["", 4, 400], [words.predicted, 14, 400], [other(predicted), 14, 600]);
  let y = layout.middle() - sum(lines.map(([, height]) => height + 5)) / 2;
  for (const [text, height, weight] of lines) {
    write(parent, shortened(text, height, room, weight), x, y + (height + 5) / 2, height, { "font-weight": weight });
    y += height + 5;
  }
}

// The token, score or bias that stands at this height.
export function wordAt({ picture, lanes, layout }, x, y) {
  const row = Math.floor((y - layout.y(0)) / layout.row);
  if (row === layout.biasRow && picture.answer.bias !== null) return { lane: lanes.scores, row: picture.tokens.length };
  if (row < 0 || row >= picture.tokens.length) return null;
  return { lane: x < layout.boxes.get(lanes.scores).x ? lanes.tokens : lanes.scores, row };
}

export function shadeLine(parent, { layout }, { lane, row }) {
  const [top, bottom] = row < lane.rows.length ? (lane.places?.[row] ?? [0, 0]) : [layout.biasRow, layout.biasRow + 1];
  add(parent, "rect", { x: 0, y: layout.y(top), width: layout.slots.at(-1).x, height: (bottom - top) * layout.row, rx: 5, fill: "currentColor", opacity: 0.06 });
}

export function describeWord({ picture, words }, row) {
  const { label, bias } = picture.answer;
  if (row === picture.tokens.length) return filled(words.theBias, { score: signed(bias, 3), label });
  const values = { token: `“${picture.tokens[row]}”`, score: signed(picture.scores.values[row], 3), label };
  const strongest = foldAt(picture, row)?.strongest;
  if (strongest) return filled(words.folded, { ...values, row: strongest[0], value: signed(strongest[1]) });
  const said = filled(bias === null ? words.costs : words.adds, values);
  return picture.unknown.includes(row) ? `${said} ${words.unknown}` : said;
}
