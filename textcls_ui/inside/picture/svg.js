// Making SVG elements, and measuring text. A user's words are only ever set as text, never as markup.
const NAMESPACE = "http://www.w3.org/2000/svg";
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text.replace(/[\0-\x1f\ufffe\uffff]/g, "\ufffd"); // XML cannot hold these
  parent?.append(element);
  return element;
}

export function write(parent, text, x, y, size, attributes = {}) {
  const looks = { x, y, "font-size": size, fill: "currentColor", "dominant-baseline": "central" };
  return add(parent, "text", { ...looks, ...attributes }, text);
}

export function widthOf(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px "Source Sans", sans-serif`;
  return ruler.measureText(text).width;
}

export function shortened(text, size, room, weight = 400) {
  if (widthOf(text, size, weight) <= room) return text;
  const letters = [...text].slice(0, 200);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, size, weight) > room) letters.pop();
  return `${letters.join("")}…`;
}

// The text on one line if it fits, and otherwise on the two lines that are most alike in width.
export function wrapped(text, size, room, weight = 400) {
  let best = [text];
  const widest = (lines) => Math.max(...lines.map((line) => widthOf(line, size, weight)));
  if (widest(best) <= room) return best;
  for (const { index } of segmenter.segment(text)) {
    const lines = [text.slice(0, index).trim(), text.slice(index).trim()];
    if (index && !/^[-,.]/.test(lines[1]) && widest(lines) < widest(best)) best = lines;
  }
  return best;
}

export function curve(x1, y1, x2, y2) {
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

// A band from one place to another, `from` thick at its start and `to` thick at its end.
export function ribbon(x1, y1, from, x2, y2, to = from) {
  const back = curve(x2, y2 + to / 2, x1, y1 + from / 2).replace("M", "L");
  return `${curve(x1, y1 - from / 2, x2, y2 - to / 2)}${back}Z`;
}

export function download(svg, file) {
  const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function signed(value, digits = 2) {
  const size = Math.abs(value).toFixed(digits);
  return (value < 0 && Number(size) > 0 ? "−" : "+") + size;
}
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const range = (first, last) => Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => first + step);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
