// Mends three things in how Streamlit moves between pages.

// A link to the page that is open would be a step in the history that leads nowhere.
function ignoreLinkToOpenPage(event) {
  const link = event.target.closest?.(".stPageLink a");
  if (!link || !location.pathname.endsWith(`/${link.getAttribute("href")}`)) return;
  event.preventDefault();
  event.stopPropagation();
}

// Streamlit adds a step to the history whenever a run reports another page than the address has. After Back, a run
// of the page that was left may still be on its way. It would add that page again, and the next run would add the
// right one on top. Only a press leads to a new page, so no step is added between Back and the next press.
function addNoStepAfterBack() {
  let wentBack = false;
  window.addEventListener("popstate", () => (wentBack = true), true);
  for (const press of ["click", "keydown"]) window.addEventListener(press, () => (wentBack = false), true);
  const pushState = history.pushState.bind(history);
  history.pushState = (...step) => {
    if (!wentBack) pushState(...step);
  };
}

// Up to this width, Streamlit draws the menu over the page.
const NARROW = "(max-width: 768px)";

function closeMenuAfterChoice({ target }) {
  const isChoice = target.closest?.(".stSidebar :is(a, .stButtonGroup button)");
  if (!isChoice || !matchMedia(NARROW).matches) return;
  const openMenu = '.stSidebar[data-collapsed="false"]';
  setTimeout(() => document.querySelector(`${openMenu} [data-testid="stSidebarCollapseButton"] button`)?.click());
}

export default function () {
  if (window.textclsNavigation) return;
  window.textclsNavigation = true;
  document.addEventListener("click", ignoreLinkToOpenPage, true);
  document.addEventListener("click", closeMenuAfterChoice, true);
  addNoStepAfterBack();
}
