// Moves between the course and a lesson without loading the page again. Each move is a step in the browser's history,
// so Back leads from a lesson to the course. The menu's link to Lessons leads there too.
const LINKS = 'a[data-lesson], .st-key-menu a[href$="Lessons"]';

const isOnLessons = () => location.pathname.endsWith("/Lessons");
const lessonInAddress = () => new URLSearchParams(location.search).get("lesson") ?? "";

export default function ({ setStateValue }) {
  const open = (lesson) => setStateValue("news", { id: String(Math.random()), lesson });

  function follow(event) {
    const link = event.target.closest?.(LINKS);
    if (!link || !isOnLessons() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail > 1) return; // the second press of a double click may fall on another link
    const lesson = link.dataset.lesson ?? "";
    if (lesson !== lessonInAddress()) {
      const query = new URLSearchParams(location.search);
      if (lesson) query.set("lesson", lesson);
      else query.delete("lesson");
      history.pushState(history.state, "", `?${query}`);
    }
    open(lesson);
  }

  window.textclsOpening?.abort();
  const listening = new AbortController();
  window.textclsOpening = listening;
  const { signal } = listening;
  document.addEventListener("click", follow, { capture: true, signal });
  window.addEventListener("popstate", () => isOnLessons() && open(lessonInAddress()), { signal });
  return () => listening.abort();
}
