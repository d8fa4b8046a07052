// Says in words what a spot holds.
import { scoresOf } from "./answer.js";
import { filled, percent, signed, sum } from "./svg.js";
import { readsOf } from "./wiring.js";

const [MOST_NAMES, MOST_WEIGHTS] = [9, 4];

function whatItRead({ lanes, words }, { lane, row }) {
  const source = lanes.named.get(lane.sources[0]);
  const reads = readsOf(lane, row, source);
  if (!reads.length) return "";
  if (lane.weights) {
    const heaviest = reads.toSorted((first, second) => second[1] - first[1]).slice(0, MOST_WEIGHTS);
    return filled(words.readMost, { rows: heaviest.map(([one, weight]) => `“${source.rows[one]}” ${percent(weight)}`).join(", ") });
  }
  if (reads.length > MOST_NAMES) return filled(words.readMany, { count: reads.length });
  return filled(words.read, { rows: reads.map(([one]) => source.rows[one]).join(" ") });
}

function ofToken({ picture, lanes, words }, row) {
  const scores = scoresOf(lanes.ribbons);
  const token = row < picture.tokens.length ? `“${picture.tokens[row]}”` : words.theBias;
  const values = { token, score: signed(scores[row], 3), total: signed(sum(scores.slice(0, row + 1)), 3), label: picture.answer.label };
  const said = filled(lanes.ribbons.bias === null ? words.costs : words.adds, values);
  return picture.unknown.includes(row) ? `${said} ${words.unknown}` : said;
}

export function describe(scene, spot) {
  const { lane, row, cell, stage, head } = spot;
  const { words } = scene;
  if (stage) {
    const values = { head: head + 1, row: lane.rows[row], share: percent(stage.attention[row][head]) };
    return filled(stage.attention[row].length > 1 ? words.head : words.weight, values);
  }
  if (!lane.values) return ofToken(scene, row);
  const number = cell ?? (lane.width === 1 ? 0 : null);
  const values = { stage: lane.title, row: lane.rows[row], count: lane.width };
  const said =
    number === null
      ? filled(words.row, values)
      : filled(lane.width === 1 ? words.value : words.cell, { ...values, number: lane.numbers[number] + 1, value: lane.values[row][number] });
  return `${said} ${whatItRead(scene, spot)}`;
}
