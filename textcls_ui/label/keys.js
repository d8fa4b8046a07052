// Lets a key or a click answer a text only when it is a new press, and the text has been on screen long enough to be seen.
// Each button and box of labelling.py has the class st-key-answer-KEY-…, which changes with the text.
const MILLISECONDS_TO_SEE = 200;
const buttonOf = (key) => document.querySelector(`[class*="st-key-answer-${key}-"] :is(button, input)`);
const shownText = () => document.querySelector('[class*="st-key-answer-S-"]')?.className;

// A click leaves the focus on what was clicked, such as the page's tab. Only a button that was reached by keys keeps Enter.
let movedByKeys = false;
const keepsEnter = (target) => target.closest?.("[role=dialog]") || (movedByKeys && target.closest?.("button, a"));

// By the key's place for digits, so that the number pad works, and so does a keyboard whose digits need Shift.
// Enter stands for N, unless it would press some other button or link.
function keyOf({ code, key, target }) {
  if (key === "Enter") return keepsEnter(target) ? null : "N";
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  return digit ? digit[1] : /^[nsu]$/i.test(key) ? key.toUpperCase() : null;
}

export default function () {
  let text = shownText();
  let since = performance.now();
  const watcher = new MutationObserver(() => {
    if (shownText() !== text) [text, since] = [shownText(), performance.now()];
  });

  const onPointer = () => (movedByKeys = false);

  function onKey(event) {
    if (/^(Tab|Arrow(Left|Right))$/.test(event.key)) movedByKeys = true;
    const onButton = event.target.closest?.('[class*="st-key-answer-"]');
    if (onButton && event.repeat && event.key === "Enter") return event.preventDefault();
    const typing = event.target.closest?.("input:not([type=checkbox]), textarea, [contenteditable]");
    const button = !typing && !event.ctrlKey && !event.metaKey && !event.altKey && buttonOf(keyOf(event));
    if (!button) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // or Streamlit's own shortcut would press it too
    if (!event.repeat) button.click();
  }

  function onClick(event) {
    if (!event.target.closest?.('[class*="st-key-answer-"] :is(button, input)')) return;
    const undo = event.target.closest('[class*="st-key-answer-U-"]');
    const tooSoon = !undo && performance.now() - since < MILLISECONDS_TO_SEE;
    if (!tooSoon && event.detail <= 1) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  watcher.observe(document.body, { childList: true, subtree: true, attributeFilter: ["class"] });
  window.addEventListener("keydown", onKey, true);
  window.addEventListener("pointerdown", onPointer, true);
  window.addEventListener("click", onClick, true);
  return () => {
    watcher.disconnect();
    window.removeEventListener("keydown", onKey, true);
    window.removeEventListener("pointerdown", onPointer, true);
    window.removeEventListener("click", onClick, true);
  };
}
