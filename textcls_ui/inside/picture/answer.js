// Draws what each token adds, as signed ribbons that flow into the answer.
import { add, filled, largest, percent, ribbon, shortened, signed, sum, widthOf, wrapped, write } from "./svg.js";

// The tokens' scores, and then the bias if there is one.
export const scoresOf = ({ scores, bias }) => (bias === null ? scores : [...scores, bias]);

// Each ribbon's outline. At the answer, those for it lie above those against it, so the longer block wins.
export function flowOf({ lanes, layout }) {
  const scores = scoresOf(lanes.ribbons);
  const sizes = scores.map(Math.abs);
  const scale = layout.barHeight() / Math.max(sum(sizes), 1); // a model that is in doubt has thin ribbons
  const scaleAtRows = Math.min(scale, layout.row / (largest(sizes) || 1));
  const totals = [1, -1].map((sign) => sum(scores.filter((score) => sign * score > 0)));
  const top = layout.middle() - (scale * sum(sizes)) / 2;
  const ends = [top, top + scale * totals[0]];
  const { x, width } = layout.boxes.get(lanes.ribbons);
  const outlines = scores.map((score, row) => {
    const [side, thickness] = [score < 0 ? 1 : 0, scale * sizes[row]];
    ends[side] += thickness;
    const [from, to] = [scaleAtRows * sizes[row], thickness].map((size) => Math.max(0.7, size));
    return ribbon(x + width + 4, layout.y(row + 0.5), from, layout.answerX, ends[side] - thickness / 2, to);
  });
  return { scores, outlines, totals, top, scale };
}

export function drawRibbons(parent, scene) {
  const { picture, lanes, layout, colours, words } = scene;
  const { scores, outlines } = flowOf(scene);
  const { x, width, echo } = layout.boxes.get(lanes.ribbons);
  const size = Math.min(15, layout.tokenSize);
  scores.forEach((score, row) => {
    const y = layout.y(row + 0.5);
    if (y < 0 || y > layout.height + layout.row) return;
    const isBias = row === picture.tokens.length;
    add(parent, "path", { d: outlines[row], fill: score < 0 ? colours.against : colours.for, opacity: 0.72, class: "tc-ribbon" });
    write(parent, signed(score), x + width, y, size, { "text-anchor": "end", "data-score": row, "font-variant-numeric": "tabular-nums" });
    const name = isBias ? words.bias : echo && shortened(picture.tokens[row], size, echo);
    if (name) write(parent, name, x + width - 46, y, size, { "text-anchor": "end", "font-style": isBias ? "italic" : "normal" });
  });
}

export function drawAnswer(parent, scene) {
  const { picture, lanes, layout, colours, words } = scene;
  const { totals, top, scale } = flowOf(scene);
  const [x, room] = [layout.answerX + 18, layout.answerWidth - 18];
  const [forIt, against] = totals.map((total) => scale * Math.abs(total));
  add(parent, "rect", { x: layout.answerX, y: top, width: 9, height: forIt, fill: colours.for });
  add(parent, "rect", { x: layout.answerX, y: top + forIt, width: 9, height: against, fill: colours.against });

  const { label, probability, unsure } = picture.answer;
  const size = widthOf(label, 26, 700) <= room ? 26 : 18;
  const lines = wrapped(label, size, room, 700).map((line) => [line, size, 700]);
  lines.push([percent(probability), 24, 400]);
  if (unsure) lines.push([words.unsure, 15, 600]);
  const { rival, bias } = lanes.ribbons;
  if (rival) lines.push([`${shortened(rival.label, 14, room - 44)} ${percent(rival.probability)}`, 14, 400]);
  if (bias !== null) {
    lines.push(["", 4, 400], [filled(words.for, { score: signed(totals[0]) }), 14, 400, colours.for]);
    lines.push([filled(words.against, { score: signed(totals[1]) }), 14, 400, colours.against]);
    lines.push([filled(words.logOdds, { score: signed(sum(totals)) }), 14, 600]);
  }
  let y = layout.middle() - sum(lines.map(([, height]) => height + 5)) / 2;
  for (const [text, height, weight, swatch] of lines) {
    const [middle, indent] = [y + (height + 5) / 2, swatch ? 13 : 0];
    if (swatch) add(parent, "circle", { cx: x + 4, cy: middle, r: 4, fill: swatch });
    write(parent, shortened(text, height, room - indent, weight), x + indent, middle, height, { "font-weight": weight });
    y += height + 5;
  }
}
