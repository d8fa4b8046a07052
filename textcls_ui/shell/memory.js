// Keeps the user's choices in sessionStorage, which belongs to one tab and ends with it, and delivers to the server
// what it lacks: the choices from before a reload, and a text that was typed just before the user left a page.
const KEY = "textcls";

function read() {
  return JSON.parse(sessionStorage.getItem(KEY)) ?? { session: null, choices: {}, delivery: null };
}

function write(changes) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...read(), ...changes }));
  } catch {
    // Storage is full. The page still works, but a reload returns to what was last stored.
  }
}

// Adds to the delivery that is waiting. A newer choice wins.
function queue(older, newer) {
  write({ delivery: { id: String(Math.random()), choices: { ...older, ...read().delivery?.choices, ...newer } } });
}

// A key does not run the whole page, so no new copy comes for it. And a text is sent only at a pause in the typing,
// which a change of page can overtake.
function watchTyping() {
  let typed = null;
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(".st-key-text-box textarea")) return;
    typed = { text: [target.value], example: [], auto: [] };
    write({ choices: { ...read().choices, ...typed } });
  });
  const leave = () => {
    if (typed && typed.text[0] !== window.textclsCopy.choices.text?.[0]) queue({}, typed);
    typed = null;
  };
  document.addEventListener("click", ({ target }) => target.closest?.("a") && leave(), true);
  window.addEventListener("popstate", leave);
  window.addEventListener("pagehide", leave);
}

// Whoever opens a link should see what its sender saw, so then the choices that a link can make are left out.
function queueWhatIsLacking(choices, linked) {
  const lacking = Object.entries(read().choices).filter(
    ([name, values]) =>
      !linked.includes(name.replace(/:.*/s, ":")) && JSON.stringify(values) !== JSON.stringify(choices[name]),
  );
  if (lacking.length) queue(Object.fromEntries(lacking), {});
}

export default function ({ data: { copy, linked, delivers }, setStateValue }) {
  const last = window.textclsCopy; // which reconnect.js sends
  if (!last) watchTyping();

  if (last?.session !== copy.session && read().session !== copy.session) {
    const byLink = !last && performance.getEntriesByType("navigation")[0]?.type !== "reload";
    queueWhatIsLacking(copy.choices, byLink ? linked : []);
  }
  if (last?.session !== copy.session || last.number < copy.number) {
    window.textclsCopy = copy;
    write({ session: copy.session, choices: copy.choices });
  }

  const { delivery } = read();
  if (!delivers || !delivery) return;
  if (delivery.id === copy.delivered) write({ delivery: null });
  else setStateValue("delivery", delivery);
}
