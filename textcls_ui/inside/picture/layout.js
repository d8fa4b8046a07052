// Where everything stands. Columns shrink to fit the width, and rows to fit the height. What is still too large scrolls.
import { ideaWidth } from "./idea.js";
import { largest, sum, widthOf, wrapped } from "./svg.js";

export const HEADER = 72;
const [LEAST_ROW, MOST_ROW] = [19, 34];
const BAR = 13; // the width of a vector that stands for the whole text
const MOST_BAR = 190; // and its height
const FOLD = 16; // the margin that holds the marks of folded passages
const NUMBER = 44; // the width of a score
const TITLE = 13; // the font size of a heading that has room

// The widths of the texts. They are measured once, since many layouts are tried and measuring is slow.
function measure(picture, tokenSize) {
  const marks = picture.columns[0][0].places?.some(([top]) => top < 0) ? ["[CLS]"] : [];
  const token = largest([...picture.tokens, ...marks].map((one) => widthOf(one.slice(0, 80), tokenSize, 700)));
  const narrowest = (title) => largest(wrapped(title, TITLE, 0, 600).map((line) => widthOf(line, TITLE, 600)));
  return { token, titles: new Map(picture.columns.flat().map(({ title }) => [title, narrowest(title)])) };
}

// The tokens and their scores stand first, so that a phone shows them without scrolling.
function wordsAt(picture, lanes, between, widest, width) {
  const isFolded = picture.folds.some(({ strongest }) => strongest);
  const most = isFolded ? Math.min(Math.max(between(200, 380), width / 4), width - 130) : between(96, 130);
  const tokens = { x: picture.folds.length ? FOLD + 4 : 4, width: Math.max(40, Math.min(widest, most)) };
  const scores = { x: tokens.x + tokens.width + 6, width: NUMBER + between(26, 50), number: NUMBER };
  const slot = { x: 0, width: scores.x + scores.width + 4, stages: [lanes.scores] };
  return { slot, boxes: new Map([[lanes.tokens, tokens], [lanes.scores, scores]]) };
}

// The widths of a stage's dots of attention, and of its own rows.
function vectorWidths(stage, between) {
  const dots = stage.attention ? stage.attention[0].length * between(11, 20) + between(16, 44) : 0;
  if (!stage.places) return [dots, stage.rows.length * (BAR + 4) - 4];
  if (stage.named) return [dots, between(96, 170)];
  return [dots, stage.width <= 2 ? between(36, 70) : between(30, 104)];
}

// `room` runs from 0, for the narrowest picture, to 1 and beyond.
function columnsAt(picture, lanes, room, measured, available) {
  const between = (least, most) => least + (most - least) * Math.min(room, 1.5);
  const { slot, boxes } = wordsAt(picture, lanes, between, measured.token, available);
  const showsEvidence = picture.view === "evidence";
  const [titleSize, titleMargin] = room < 0.4 ? [11.5, 2] : [TITLE, 7];
  const titleWidth = (title) => Math.min((measured.titles.get(title) * titleSize) / TITLE, 120) + 2 * titleMargin + 11;
  const before = [slot];
  if (lanes.idea) {
    const width = ideaWidth(picture, between);
    boxes.set(lanes.idea, { x: slot.width + 8, width: width - 12 });
    before.push({ x: slot.width, width, stages: [lanes.idea] });
  }
  let x = sum(before.map(({ width }) => width));
  const slots = picture.columns.map((column) => {
    const stacked = column.length > 1 && column.every((stage) => stage.places); // they share each row
    const widths = column.map((stage) => (showsEvidence ? [0, 0] : vectorWidths(stage, between)));
    const body = stacked ? largest(widths.map(sum)) : sum(widths.flat()) + 12 * (column.length - 1);
    const gap = showsEvidence ? Math.max(40 + 50 * room, column[0].named ? 190 : 0) : between(12, 46);
    const width = Math.max(body + gap, ...column.map((stage) => titleWidth(stage.title) + (stacked && showsEvidence ? 14 : 0)));
    let left = x + (width - body) / 2;
    column.forEach((stage, index) => {
      const [dots, own] = widths[index];
      const part = stacked ? [index, column.length] : [0, 1];
      boxes.set(stage, { dotsX: left, dotStep: between(11, 20), x: left + dots, width: own, part });
      if (!stacked) left += dots + own + 12;
    });
    x += width;
    return { x: x - width, width, stages: column };
  });
  const answerX = x + between(18, 30);
  const width = answerX + between(130, 150);
  slots.push({ x, width: width - x, stages: [picture.answer] });
  return { boxes, slots: [...before, ...slots], firstStage: before.length, answerX, titleSize, titleMargin, width };
}

export function layOut(picture, lanes, width, mostHeight) {
  const places = lanes.all.flatMap((lane) => lane.places ?? []);
  const first = -largest(places.map(([top]) => -top));
  const biasRow = Math.ceil(largest(places.map(([, bottom]) => bottom)));
  const rows = Math.ceil(biasRow + 1 + (picture.idea?.documents.length ?? 0) - first);
  const row = Math.max(LEAST_ROW, Math.min(MOST_ROW, Math.floor((mostHeight - HEADER - 4) / rows)));
  const tokenSize = Math.min(picture.folds.length ? 16 : 19, row - 5);
  const measured = measure(picture, tokenSize);
  let columns;
  for (let room = picture.view === "evidence" ? 3.5 : 1.5; room > -0.01; room -= 0.05) {
    columns = columnsAt(picture, lanes, room, measured, width);
    if (columns.width <= width) break;
  }
  const fullHeight = HEADER + Math.max(rows * row + 4, 220);
  const layout = { ...columns, row, biasRow, tokenSize, fullHeight, height: Math.min(fullHeight, mostHeight), scroll: 0 };

  // The rows scroll. The whole text's vectors and the answer stay in the middle of what is seen.
  layout.y = (place) => HEADER + (place - first) * row - layout.scroll;
  layout.middle = () => (HEADER + layout.height) / 2;
  layout.barHeight = () => Math.min(MOST_BAR, layout.height - HEADER - 24);
  layout.box = (lane, index) => {
    const { x, width: own, part: [part, parts] = [0, 1] } = layout.boxes.get(lane);
    if (!lane.places) {
      const height = layout.barHeight();
      return { x: x + index * (BAR + 4), y: layout.middle() - height / 2, width: BAR, height, middle: layout.middle() };
    }
    const [top, bottom] = lane.places[index].map(layout.y);
    const margin = (bottom - top) / 8;
    const share = (bottom - top - 2 * margin + 1) / parts;
    const [y, height] = [top + margin + part * share, share - 1];
    return { x, y, width: own, height, middle: y + height / 2 };
  };
  layout.isSeen = (lane, index) =>
    !lane.places || (layout.y(lane.places[index][1]) > HEADER && layout.y(lane.places[index][0]) < layout.height);
  layout.seenRows = (lane) => [...lane.rows.keys()].filter((index) => layout.isSeen(lane, index));
  layout.dot = (stage, source, index, head) => {
    const { dotsX, dotStep } = layout.boxes.get(stage);
    const [top, bottom] = source.places[index];
    return { x: dotsX + (head + 0.5) * dotStep, y: layout.y((top + bottom) / 2), most: Math.min(row, dotStep + 4) / 2 };
  };
  return layout;
}
