// Sends the text box's text at each pause in the typing. By itself, Streamlit sends it only when the box is left.
// The box stays Streamlit's own and is never written to, so the cursor and an input method are left alone.
const typing = (window.textclsTyping ??= { timer: 0 });

export default function ({ data }) {
  const send = (box) => box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  const watch = ({ type, target, isComposing }) => {
    if (!target.matches?.(".st-key-text-box textarea")) return;
    clearTimeout(typing.timer);
    if (type !== "compositionstart" && !isComposing) typing.timer = setTimeout(send, data.pause, target);
  };
  const events = ["input", "compositionstart", "compositionend"];
  events.forEach((name) => document.addEventListener(name, watch));
  return () => events.forEach((name) => document.removeEventListener(name, watch));
}
