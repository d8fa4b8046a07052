// Streamlit drops a paste that would make a text too long for its box, and says nothing. This says so, under the box.
const BOX = ".stTextInput, .stTextArea";
const refusals = (window.textclsRefusals ??= { words: null, tried: 0 });

function clear() {
  for (const box of document.querySelectorAll("[data-too-long]")) delete box.dataset.tooLong;
}

// Streamlit handles the event between these two, and puts the old text back if it refuses the new one.
function before({ target }) {
  refusals.tried = target.value?.length;
}

function after({ target }) {
  const box = target.closest?.(BOX);
  clear();
  if (box && target.value.length < refusals.tried) box.dataset.tooLong = refusals.words;
}

export default function ({ data }) {
  if (refusals.words === null) {
    window.addEventListener("input", before, true);
    window.addEventListener("input", after);
  }
  refusals.words = data.words;
}
