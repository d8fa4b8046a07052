// Saves the chart above a pressed `.tc-save` button, as it is drawn, on the page's own background.
const NAMESPACE = "http://www.w3.org/2000/svg";

function asSvg(layers) {
  const { width, height } = layers[0].getBoundingClientRect();
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
  const whole = document.createElementNS(NAMESPACE, "svg");
  const ground = document.createElementNS(NAMESPACE, "rect");
  for (const element of [whole, ground]) {
    element.setAttribute("width", width);
    element.setAttribute("height", height);
  }
  ground.setAttribute("fill", backgroundColor);
  Object.assign(whole.style, { color, fontFamily });
  whole.append(ground, ...layers.map((layer) => layer.cloneNode(true))); // Plotly draws in several
  return new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
}

async function asPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

async function save({ target }) {
  if (!target.matches?.(".tc-save button")) return;
  const chart = target.closest(".stVerticalBlock");
  const layers = [...chart.querySelectorAll("svg.marks, svg.main-svg")];
  if (!layers.length) return;
  const [svg, kind] = [asSvg(layers), target.textContent.toLowerCase()];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(kind === "png" ? await asPng(svg) : svg);
  link.download = `${target.parentElement.dataset.file}.${kind}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export default function () {
  document.addEventListener("click", save);
  return () => document.removeEventListener("click", save);
}
