// In the view of the vectors, says in words what a spot holds.
import { filled, percent } from "./svg.js";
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

export function describeVector(scene, spot) {
  const { lane, row, cell, stage, head } = spot;
  const { words } = scene;
  if (stage) {
    const values = { head: head + 1, row: lane.rows[row], share: percent(stage.attention[row][head]) };
    return filled(stage.attention[row].length > 1 ? words.head : words.weight, values);
  }
  const number = cell ?? (lane.width === 1 ? 0 : null);
  const values = { stage: lane.title, row: lane.rows[row], count: lane.width };
  const said =
    number === null
      ? filled(words.row, values)
      : filled(lane.width === 1 ? words.value : words.cell, { ...values, number: lane.numbers[number] + 1, value: lane.values[row][number] });
  return `${said} ${whatItRead(scene, spot)}`;
}
