// Replaces Streamlit's English hints with `data.words`. It looks only where Streamlit's own words stand, never a user's.
const PLACES = [
  '[data-testid="stFileUploaderDropzoneInstructions"]',
  ".stFileUploader section button",
  '[data-testid="InputInstructions"]',
  ".stMainMenuPopover",
  ".stStatusWidget",
  ".stTooltipContent",
  '[role="listbox"][data-empty]',
].join();

export default function ({ data }) {
  const words = Object.entries(data.words).toSorted(([first], [second]) => second.length - first.length);
  const replace = () => {
    for (const place of document.querySelectorAll(PLACES)) {
      const isHelp = place.matches(".stTooltipContent"); // which may quote a user, so it must match whole
      const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.data !== node.translated) node.english = node.data;
        const fitting = words.filter(([english]) => !isHelp || english === node.english);
        node.translated = fitting.reduce((text, [english, ours]) => text.replace(english, ours), node.english);
        if (node.data !== node.translated) node.data = node.translated;
      }
    }
  };
  replace();
  window.textclsHints?.disconnect(); // that of the language before
  const observer = (window.textclsHints = new MutationObserver(replace));
  if (words.length) observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  return () => observer.disconnect();
}
