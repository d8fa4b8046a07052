// The picture's lanes, and which of their rows read which. textcls_core/models/base/wiring.py describes the data.
// A lane is anything with rows: the tokens, their scores, or a stage.

export function lanesOf(picture) {
  const beside = { rows: picture.tokens, places: picture.tokens.map((_, row) => [row, row + 1]) };
  const tokens = { ...beside, name: "tokens", sources: [] };
  const scores = { ...picture.scores, ...beside, sources: [] };
  const logOdds = picture.scores.values.reduce((total, score) => total + score, picture.answer.bias);
  const answer = { ...picture.answer, rows: [picture.answer.label], evidence: [logOdds] };
  const idea = picture.idea && { ...picture.idea, ...beside, sources: [] }; // it has the name of its stage
  const all = [tokens, scores, ...(idea ? [idea] : []), ...picture.columns.flat()];
  return { tokens, scores, idea, answer, all, named: new Map([...all, answer].map((lane) => [lane.name, lane])) };
}

function spanOf(lane, row, source) {
  const [first, last] = lane.spans?.[row] ?? (lane.places && source.places ? [row, row] : [0, Infinity]);
  return source.places ? [first, Math.min(last, source.rows.length - 1)] : [0, source.rows.length - 1];
}

// The rows of `source` that one row of `lane` has read, each with its weight where the lane has weights.
export function readsOf(lane, row, source) {
  if (lane.weights) return lane.weights[row];
  const [first, last] = spanOf(lane, row, source);
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => [first + step, null]);
}

function readersOf(lane, source, row) {
  return lane.rows.flatMap((_, reader) => {
    if (lane.weights) return lane.weights[reader].filter(([read]) => read === row).map(([, weight]) => [reader, weight]);
    const [first, last] = spanOf(lane, reader, source);
    return first <= row && row <= last ? [[reader, null]] : [];
  });
}

const [MOST_ROWS, MOST_LINES] = [12, 20]; // beyond these, one more step would be a tangle

// Follows one row through the lanes. Returns the links on the way, and the rows reached in each lane.
function follow(order, start, row, step) {
  const reached = new Map([[start, new Set([row])]]);
  const links = [];
  for (const lane of order) {
    if (!reached.has(lane) || reached.get(lane).size > MOST_ROWS) continue;
    const found = [...reached.get(lane)].flatMap((one) => step(lane, one));
    for (const [other, some] of Map.groupBy(found, (link) => link.other)) {
      if (lane === start || some.length <= MOST_LINES) links.push(...some.map((link) => ({ ...link, direct: lane === start })));
      reached.set(other, new Set([...(reached.get(other) ?? []), ...some.map((link) => link.otherRow)]));
    }
  }
  return { links, reached };
}

export function whatItRead(lanes, start, row) {
  return follow(lanes.all.toReversed(), start, row, (lane, one) =>
    lane.sources
      .map((name) => lanes.named.get(name))
      .flatMap((other) => readsOf(lane, one, other).map(([otherRow, weight]) => ({ lane, row: one, other, otherRow, weight }))),
  );
}

export function whereItGoes(lanes, start, row) {
  return follow(lanes.all, start, row, (lane, one) =>
    lanes.all
      .filter((other) => other.sources?.includes(lane.name))
      .flatMap((other) => readersOf(other, lane, one).map(([otherRow, weight]) => ({ lane, row: one, other, otherRow, weight }))),
  );
}
