// The followed sentence: the model's answer, and what each token adds to it.
import { filled, signed } from "../inside/picture/svg.js";
import { element, namesOf } from "./elements.js";

// The score that gets half of the full colour. It is the same in every snapshot, so the colours grow with the scores.
const HALF = { signed: 0.5, attention: 0.12 };
const STRONGEST = 0.7;
const LONG = 32; // tokens, beyond which they are set smaller and without their numbers

export class Sentence {
  constructor(root) {
    this.root = root;
    for (const name of ["words", "verdict", "key"]) this[name] = root.querySelector(`.tc-${name}`);
  }

  build(data) {
    const { tokens, known } = data.timeline;
    this.data = data;
    this.words.replaceChildren();
    this.words.classList.toggle("tc-long", tokens.length > LONG);
    this.tokens = tokens.map((token, place) => {
      const box = element(this.words, "span", "tc-word");
      box.classList.toggle("tc-not-known", !known[place]);
      box.classList.toggle("tc-in-window", data.window.includes(place));
      return { word: element(box, "span", "", token), number: element(box, "small", "") };
    });
  }

  show(reading) {
    const { timeline, words, labels, colours, shades, truth } = this.data;
    this.verdict.replaceChildren();
    this.key.textContent = words.unreadable;
    if (!reading) return;
    reading.scores.forEach((score, place) => {
      const { word, number } = this.tokens[place];
      const shade = !timeline.signed ? shades.attention : score < 0 ? shades.against : shades.for;
      const strength = Math.abs(score) / (Math.abs(score) + HALF[timeline.signed ? "signed" : "attention"]);
      word.style.background = `color-mix(in srgb, ${shade} ${100 * STRONGEST * strength}%, transparent)`;
      const shown = timeline.signed ? signed(score, 1) : `${Math.round(100 * score)}%`;
      number.textContent = /[1-9]/.test(shown) ? shown : "";
    });
    const mark = truth === null ? "" : reading.likeliest === truth ? " ✓" : " ✗";
    const answer = element(this.verdict, "b", "", namesOf(reading.answer, this.data));
    answer.style.borderColor = colours[reading.answer[0]] ?? "transparent";
    if (!timeline.multi_label) element(this.verdict, "span", "", `${Math.round(100 * reading.probability)}%${mark}`);
    const key = [timeline.signed ? filled(words.colours, { label: labels[reading.explained] }) : words.attention];
    if (timeline.known.includes(false)) key.push(words.unknown);
    this.key.textContent = [...key, words.window].join(" ");
  }
}
