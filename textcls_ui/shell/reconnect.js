// A server forgets its session after a restart or a long cut in the network, and the browser then connects to a new
// one in silence. So each new connection starts with a run of the page that carries memory.js's copy of the old one.
export default function ({ setStateValue }) {
  const app = document.querySelector(".stApp");
  // A state that is set while the connection is down is kept, and so is also in a run that Streamlit starts itself.
  const send = () => window.textclsCopy && setStateValue("copy", window.textclsCopy);
  window.textclsConnection?.disconnect();
  window.textclsConnection = new MutationObserver(send);
  window.textclsConnection.observe(app, { attributeFilter: ["data-test-connection-state"] });
}
