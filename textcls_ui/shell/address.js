// Keeps the URL in step with the page, without adding a step to the browser's history.
export default function ({ data }) {
  const embedding = location.search.match(/(?<=[?&])embed[^&]*/g) ?? []; // Streamlit's own parameters
  const search = `?${[data.query, ...embedding].join("&")}`;
  const isOpen = location.pathname.endsWith(`/${data.path}`);
  if (isOpen && location.search !== search) history.replaceState(history.state, "", search);
}
