// Sends the text, or the user's own classes, at each pause in the typing. Streamlit waits until the box is left.
// The box stays Streamlit's own and is never written to, so the cursor and an input method are left alone.
const [PAUSE, LONG_PAUSE] = [40, 700]; // milliseconds without a key, after which the text is sent
const LONG = 2000; // characters
const typing = (window.textclsTyping ??= { timer: 0, lastKey: -Infinity, slow: null });

function send(box) {
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
}

function watch({ type, target, isComposing, timeStamp }) {
  if (!target.matches?.(":is(.st-key-text-box, .st-key-own-classes) textarea")) return;
  clearTimeout(typing.timer);
  if (type === "compositionstart" || isComposing) return;
  const isSlow = typing.slow || target.value.length > LONG;
  const isInBurst = timeStamp - typing.lastKey < PAUSE; // as when a key is held down. Any other key is sent at once
  typing.lastKey = timeStamp;
  typing.timer = setTimeout(send, isSlow ? LONG_PAUSE : isInBurst ? PAUSE : 0, target);
}

export default function ({ data }) {
  if (typing.slow === null) {
    for (const name of ["input", "compositionstart", "compositionend"]) document.addEventListener(name, watch);
  }
  typing.slow = data.slow;
}
