// A download's content is that of the page's last run, which may not yet know what the user has just entered. So
// such a press is held. The page is asked for one more run, and the press is repeated when that run has answered.
const DOWNLOAD = ".stDownloadButton button";
const ENTRY = 'input, textarea, [role="option"], [class*="st-key-choice-"]';
const presses = (window.textclsPresses ??= { ask: null, asked: null, hasEntry: false, held: [] });

// A run may draw a button anew, so a held one is known by its page, its words and its place among its like.
const buttonsSaying = (words) => [...document.querySelectorAll(DOWNLOAD)].filter((one) => one.textContent === words);

// The run of any other button takes the entries in, and one more run would wipe what that button showed.
function noteEntry({ type, target }) {
  if (target.closest?.(ENTRY)) presses.hasEntry = true;
  else if (type === "click" && target.closest?.(".stButton")) presses.hasEntry = false;
}

function hold(event) {
  const button = event.target.closest?.(DOWNLOAD);
  if (!button || !(presses.hasEntry || presses.asked)) return;
  event.stopPropagation();
  const words = button.textContent;
  const press = JSON.stringify([location.pathname, words, buttonsSaying(words).indexOf(button)]);
  if (!presses.held.includes(press)) presses.held.push(press);
  if (document.activeElement.matches("input, textarea")) document.activeElement.blur(); // a tap may leave it in focus
  presses.hasEntry = false;
  presses.asked = String(Math.random());
  presses.ask(presses.asked);
}

function release() {
  presses.asked = null;
  presses.hasEntry = false;
  for (const [path, words, place] of presses.held.splice(0).map((press) => JSON.parse(press))) {
    if (path === location.pathname) buttonsSaying(words)[place]?.click();
  }
}

export default function ({ data, setStateValue }) {
  if (!presses.ask) {
    for (const name of ["input", "click", "keydown"]) document.addEventListener(name, noteEntry, true);
    document.addEventListener("click", hold, true);
  }
  presses.ask = (id) => setStateValue("asked", id);
  if (!presses.asked) return;
  if (data.answered === presses.asked) release();
  else presses.ask(presses.asked); // the question was lost, with a change of page or of session
}
