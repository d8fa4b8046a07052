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

// A text is sent only at a pause in the typing, and a change of page can overtake that.
function watchTyping() {
  let typed = null;
  document.addEventListener("input", ({ target }) => {
    if (target.matches(".st-key-text-box textarea")) typed = target.value;
  });
  const leave = () => {
    if (typed !== null && typed !== read().choices.text?.[0]) queue({}, { text: [typed], example: [], auto: [] });
    typed = null;
  };
  document.addEventListener("click", ({ target }) => target.closest?.("a") && leave(), true);
  window.addEventListener("popstate", leave);
  window.addEventListener("pagehide", leave);
}

export default function ({ data, setStateValue }) {
  const justLoaded = !window.textclsLoaded;
  if (justLoaded) watchTyping();
  window.textclsLoaded = true;

  const stored = read();
  if (stored.session !== data.session) {
    // Whoever opens a link should see what its sender saw, so then the choices that a link can make are left out.
    const byLink = justLoaded && performance.getEntriesByType("navigation")[0]?.type !== "reload";
    const lacking = Object.entries(stored.choices).filter(
      ([name, values]) =>
        !(byLink && data.linked.includes(name)) && JSON.stringify(values) !== JSON.stringify(data.choices[name]),
    );
    if (lacking.length) queue(Object.fromEntries(lacking), {});
  }
  write({ session: data.session, choices: data.choices });

  const { delivery } = read();
  if (delivery?.id === data.delivered) write({ delivery: null });
  else if (delivery) setStateValue("delivery", delivery);
}
