// On a phone the result stands above the knobs (see style.css), so a new try scrolls up to it.
export default function ({ data }) {
  const isNewTry = window.textclsTry && data.key !== window.textclsTry;
  if (isNewTry && matchMedia("(max-width: 640px)").matches) {
    document.querySelector(".stMain").scrollTo(0, 0);
  }
  window.textclsTry = data.key;
}
