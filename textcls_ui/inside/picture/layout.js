// Where everything stands. Columns shrink to fit the width, and rows to fit the height. What is still too large scrolls.
import { largest, sum, widthOf, wrapped } from "./svg.js";

export const HEADER = 72;
const [LEAST_ROW, MOST_ROW] = [19, 34];
const BAR = 13; // the width of a vector that stands for the whole text
const MOST_BAR = 190; // and its height

// `room` runs from 0, for the narrowest picture, to 1 and a little beyond.
function columnsAt(picture, lanes, room, tokenSize) {
  const between = (least, most) => least + (most - least) * room;
  const widestToken = largest([...picture.tokens, "[CLS]"].map((token) => widthOf(token, tokenSize, 700)));
  const hasMarks = picture.columns[0][0].places?.some(([top]) => top < 0);
  const tokenWidth = hasMarks ? widestToken : largest(picture.tokens.map((token) => widthOf(token, tokenSize, 700)));
  const boxes = new Map([[lanes.tokens, { x: 4, width: Math.min(tokenWidth, between(96, 130)) }]]);
  let x = boxes.get(lanes.tokens).width + 6;

  const widthsOf = (stage) => {
    const dots = stage.attention ? stage.attention[0].length * between(11, 20) + between(16, 44) : 0;
    if (!stage.places) return [dots, stage.rows.length * (BAR + 4) - 4];
    if (stage.named) return [dots, between(96, 170)];
    return [dots, stage.width <= 2 ? between(36, 70) : between(40, 104)];
  };
  const [titleSize, titleMargin] = room < 0.3 ? [11.5, 3] : [13, 7];
  const titleWidth = (title) => {
    const narrowest = largest(wrapped(title, titleSize, 0, 600).map((line) => widthOf(line, titleSize, 600)));
    return Math.min(narrowest, 120) + 2 * titleMargin + 11;
  };
  const slots = picture.columns.map((column) => {
    const stacked = column.length > 1 && column.every((stage) => stage.places); // they share each row
    const widths = column.map(widthsOf);
    const body = stacked ? largest(widths.map(sum)) : sum(widths.flat()) + 12 * (column.length - 1);
    const width = Math.max(body + between(16, 46), ...column.map((stage) => titleWidth(stage.title)));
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

  const echo = room > 0.35 ? Math.min(boxes.get(lanes.tokens).width, 84) : 0; // the tokens again, beside their numbers
  const numbers = { x: x + 6, width: echo + 46, echo };
  boxes.set(lanes.ribbons, numbers);
  const answerX = numbers.x + numbers.width + between(48, 150);
  const answerWidth = between(120, 140);
  slots.push({ x, width: answerX - x, stages: [lanes.ribbons] });
  slots.push({ x: answerX, width: answerWidth, stages: [picture.answer] });
  return { boxes, slots, answerX, answerWidth, titleSize, titleMargin, width: answerX + answerWidth };
}

export function layOut(picture, lanes, width, mostHeight) {
  const places = lanes.all.flatMap((lane) => lane.places ?? []);
  const first = -largest(places.map(([top]) => -top));
  const rows = Math.ceil(Math.max(picture.tokens.length + 1, largest(places.map(([, bottom]) => bottom))) - first);
  const row = Math.max(LEAST_ROW, Math.min(MOST_ROW, Math.floor((mostHeight - HEADER - 4) / rows)));
  const tokenSize = Math.min(19, row - 5);
  let columns;
  for (let room = 1.5; room > -0.01; room -= 0.05) {
    columns = columnsAt(picture, lanes, room, tokenSize);
    if (columns.width <= width) break;
  }
  const fullHeight = HEADER + Math.max(rows * row + 4, 200);
  const layout = { ...columns, row, tokenSize, fullHeight, height: Math.min(fullHeight, mostHeight), scroll: 0 };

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
