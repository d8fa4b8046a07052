// Draws a grid of attention heads and one of them enlarged. It reports `chosen`: the enlarged head, and then those that
// are switched off, each as "layer.head". Tokens are only ever set as text.
const ROW = 20; // pixels of one token, as in style.css

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export default function ({ data, parentElement, setStateValue }) {
  const { tokens, words } = data;
  const size = tokens.length;
  const roots = Uint8Array.from(atob(data.roots), (letter) => letter.charCodeAt(0)); // square roots of the weights
  const rootsOf = (id) => {
    const [layer, head] = id.split(".").map(Number);
    return roots.subarray((layer * data.heads + head) * size * size).subarray(0, size * size);
  };
  const title = (id) => `${words.layer} ${+id.split(".")[0] + 1} · ${words.head} ${+id.split(".")[1] + 1}`;
  const headsOf = (layer) => Array.from({ length: data.heads }, (_, head) => `${layer}.${head}`);
  let [enlarged, ...off] = data.chosen;

  const root = parentElement.querySelector("#root");
  const focused = parentElement.activeElement?.name;
  root.replaceChildren();
  root.className = "tc-heads";
  const grid = add(root, "div", { className: "tc-head-grid" });
  const panel = add(root, "div", { className: "tc-head" });
  grid.style.gridTemplateColumns = `auto repeat(${data.heads}, minmax(0, 7rem))`;

  const choose = (head, switchedOff) => {
    [enlarged, off] = [head, [...new Set(switchedOff)]];
    draw();
    setStateValue("chosen", [enlarged, ...off]);
  };

  function picture(parent, id) {
    const canvas = add(parent, "canvas", { width: size, height: size });
    const image = new ImageData(size, size);
    rootsOf(id).forEach((value, place) => image.data.set([139, 108, 230, value], 4 * place));
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  add(grid, "small", { textContent: `${words.layer} \\ ${words.head}` });
  for (let head = 1; head <= data.heads; head++) add(grid, "small", { textContent: head });
  for (let layer = 0; layer < data.layers; layer++) {
    add(grid, "small", { textContent: layer + 1 });
    for (const id of headsOf(layer)) {
      picture(add(grid, "button", { name: id, title: title(id), onclick: () => choose(id, off) }), id);
    }
  }

  // Tokens on the left look at tokens on the right. With one of them pointed at, only its lines are drawn.
  function links(parent) {
    const weight = (from, to) => (rootsOf(enlarged)[from * size + to] / 255) ** 2;
    const [left, canvas, right] = ["div", "canvas", "div"].map((tag) => add(parent, tag));
    Object.assign(canvas, { width: 280, height: 2 * ROW * size }); // twice its size on screen, to be sharp
    const pen = canvas.getContext("2d");
    const targets = tokens.map((token) => add(right, "span", { textContent: token }));
    const follow = (only) => {
      pen.clearRect(0, 0, canvas.width, canvas.height);
      for (let from = 0; from < size; from++) {
        for (let to = 0; to < size && (only ?? from) === from; to++) {
          Object.assign(pen, { lineWidth: 4, strokeStyle: `rgba(139, 108, 230, ${weight(from, to)})` });
          pen.stroke(new Path2D(`M 0 ${(2 * from + 1) * ROW} L ${canvas.width} ${(2 * to + 1) * ROW}`));
        }
      }
      targets.forEach((target, to) => {
        const share = only === undefined ? 0 : weight(only, to);
        target.style.background = `rgba(139, 108, 230, ${0.6 * Math.sqrt(share)})`;
        target.dataset.share = share >= 0.005 ? `${Math.round(100 * share)}%` : "";
      });
    };
    tokens.forEach((token, from) => {
      const source = add(left, "span", { textContent: token, tabIndex: 0 });
      source.onpointerenter = source.onfocus = () => follow(from);
    });
    left.onpointerleave = () => follow();
    follow();
  }

  function draw() {
    for (const button of grid.querySelectorAll("button")) {
      button.ariaCurrent = button.name === enlarged;
      button.classList.toggle("tc-off", off.includes(button.name));
    }
    panel.replaceChildren();
    add(panel, "b", { textContent: title(enlarged) });
    const [buttons, isOff] = [add(panel, "div", { className: "tc-switches" }), off.includes(enlarged)];
    const switches = {
      head: [isOff ? words.headOn : words.headOff, isOff ? off.filter((id) => id !== enlarged) : [...off, enlarged]],
      layer: [words.layerOff, [...off, ...headsOf(enlarged.split(".")[0])]],
      all: [words.allOn, []],
    };
    for (const [name, [textContent, after]] of Object.entries(switches)) {
      add(buttons, "button", { name, textContent, onclick: () => choose(enlarged, after) });
    }
    links(add(panel, "div", { className: "tc-links" }));
  }

  draw();
  [...root.querySelectorAll("button")].find((button) => button.name === focused)?.focus();
}
