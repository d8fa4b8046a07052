// On a phone the result stands above the knobs (see style.css), so a press of Play scrolls up to it.
export default function ({ data }) {
  const isNewPress = data.press && data.press !== window.textclsPlayed;
  if (isNewPress && matchMedia("(max-width: 640px)").matches) {
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  }
  window.textclsPlayed = data.press;
}
