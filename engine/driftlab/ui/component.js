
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

async function post(path, question) {
  try {
    const response = await fetch(api(path), { method: "POST", body: JSON.stringify(question) });
    return response.ok ? new Uint8Array(await response.arrayBuffer()) : null;
  } catch {
    return null;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  loadPlotly().then((Plotly) => {
    if (!data) return;
    const { secret, key, turn } = data;
    const root = parentElement.querySelector(".dl-player") ?? add(parentElement, "div");
    const player = (root.player ??= new Player(root, Plotly));
    player.host = { send: setTriggerValue, preview: (question) => post("preview", { secret, ...question }) };
    if (root.turn === turn) return;
    root.turn = turn;
    player.fetch(async (known) => {
      const bytes = await post("latest", { secret, key, known });
      if (!bytes) player.sentence.textContent = "The server did not send the new view. Reload the page.";
      return bytes;
    });
  });
}
