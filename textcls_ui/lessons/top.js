// A new step opens at the top of the page.
export default function ({ data }) {
  if (window.textclsStep !== data.step) document.querySelector(".stMain")?.scrollTo(0, 0);
  window.textclsStep = data.step;
}
