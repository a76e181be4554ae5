
// Mounts the Player in Streamlit, which calls this again whenever the data changes.

// Relative, so that it holds behind a proxy with a path prefix.
const api = (path) => new URL(`driftlab-api/${path}`, location.href);

// Streamlit adds a history entry for each new link. Back should lead to the last page instead.
history.pushState = (state, title, url) => {
  const samePage = new URL(url, location.href).pathname === location.pathname;
  History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
};

function loadPlotly() {
  return (window.driftlabPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: api(PLOTLY_FILE), onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.appendChild(script);
  }));
}

async function preview(context, change, known) {
  const body = JSON.stringify({ ...context, change, known });
  const response = await fetch(api("preview"), { method: "POST", body }).catch(() => null);
  return response?.ok ? new Uint8Array(await response.arrayBuffer()) : null;
}

export default function ({ parentElement, data, setTriggerValue }) {
  loadPlotly().then((Plotly) => {
    if (!data?.length) return;
    const root = parentElement.querySelector(".dl-player") ?? add(parentElement, "div");
    const host = { send: setTriggerValue, preview };
    root.player ??= new Player(root, Plotly, host);
    root.player.host = host;
    if (root.data !== data) root.player.show((root.data = data));
  });
}
