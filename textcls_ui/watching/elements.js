// A user's words are only ever set as text, never as markup.
export function element(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

export const namesOf = (places, { labels, words }) => places.map((place) => labels[place]).join(words.comma) || words.none;

export const MOST_CLASSES = 20; // that have a colour, and a part of the picture, of their own
export const hasClasses = ({ timeline, labels }) => !timeline.multi_label && labels.length <= MOST_CLASSES;
