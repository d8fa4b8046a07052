// Loads a script that is made of several modules, with no build step. Streamlit takes a script as one string, so
// scripts.py puts each module's source in SOURCES, by its file's name, and the name of the first in MAIN.
const urls = (window.textclsModules ??= new Map());

function urlOf(name) {
  const source = SOURCES[name];
  if (!urls.has(source)) {
    const linked = source.replace(/(?<=from ")\.[.\/\w]*\/(\w+\.js)/g, (_, imported) => urlOf(imported));
    urls.set(source, URL.createObjectURL(new Blob([linked], { type: "text/javascript" })));
  }
  return urls.get(source);
}

export default (await import(urlOf(MAIN))).default;
