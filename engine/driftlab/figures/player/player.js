// Plays a View (see view.py): Plotly figures, plus arrays that give trace attributes a value per frame.
// It knows nothing of what they show. `host` may offer send(kind, value) and preview(question).

const INK = "#1f2430"; // figures are drawn in these two; the player swaps in the theme's
const PAPER = "#fffffe";
const FRAMES_PER_SECOND = 25;
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
const ICONS = {
  restart: "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  back: "M15.4 7.4 14 6l-6 6 6 6 1.4-1.4-4.6-4.6z",
  forward: "M10 6 8.6 7.4 13.2 12l-4.6 4.6L10 18l6-6z",
  play: "M8 5v14l11-7z",
  pause: "M6 19h4V5H6zm8-14v14h4V5z",
};

function add(parent, tag, className = "", attributes = {}) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// Make `parent` hold one child per item, keeping those it has, so that focus and drags survive.
function sync(parent, items, create, update, remove = () => {}) {
  while (parent.children.length > items.length) {
    remove(parent.lastChild);
    parent.lastChild.remove();
  }
  items.forEach((item, i) => update(parent.children[i] ?? create(i), item, i));
}

function assign(target, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((node, key) => (node[key] ??= {}), target)[last] = value;
}

function setIcon(button, icon, name) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  button.title = name;
  button.setAttribute("aria-label", name.split(" (")[0]);
}

class Player {
  constructor(root, Plotly) {
    Object.assign(this, { root, Plotly, host: {}, frame: 0, playing: false, arrays: {}, zooms: [], releases: 0 });
    root.classList.add("dl-player");
    this.sentence = add(root, "p", "dl-sentence");
    this.cards = add(root, "div", "dl-cards");
    this.buildTransport(add(root, "div", "dl-transport", { role: "group", "aria-label": "Player" }));
    this.charts = add(root, "div", "dl-charts");
    this.sliders = add(root, "div", "dl-sliders");
    this.charts.addEventListener("pointerdown", () => (this.held = true), true); // frames would undo a zoom
    this.listening = new AbortController();
    const options = { signal: this.listening.signal, capture: true };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.held = false), options);
    addEventListener("keydown", (event) => this.onKey(event), options);
    this.resizing = new ResizeObserver(() => this.view && this.draw());
    this.resizing.observe(this.charts);
    this.watching = setInterval(() => this.watch(), 250);
  }

  buildTransport(bar) {
    const button = (icon, name, action) => {
      const node = add(bar, "button", "dl-icon");
      setIcon(node, icon, name);
      node.onclick = action;
      return node;
    };
    this.transport = bar;
    button("restart", "Restart (Home)", () => this.seek(0));
    button("back", "Step back (←)", () => this.step(-1));
    this.toggle = button("play", "Play (Space)", () => this.play(!this.playing));
    this.toggle.classList.add("dl-main");
    button("forward", "Step forward (→)", () => this.step(1));
    this.scrub = add(bar, "input", "dl-scrub", { type: "range", min: 0, "aria-label": "Position" });
    this.scrub.oninput = () => this.seek(+this.scrub.value);
    this.caption = add(bar, "span", "dl-caption");
    this.speed = add(bar, "select", "", { "aria-label": "Speed", title: "Speed (+ and −)" });
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
  }

  // The host signals neither a change of theme nor that the player has left the page.
  watch() {
    if (!this.root.isConnected) {
      this.playing = false;
      this.listening.abort();
      this.resizing.disconnect();
      clearInterval(this.watching);
      for (const chart of this.charts.children) this.Plotly.purge(chart);
    } else if (this.view && getComputedStyle(this.root).color !== this.ink) this.draw();
  }

  // A payload is the length of a JSON header, the header, then the arrays that the player lacks.
  show(bytes) {
    const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const view = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + size)));
    for (const [digest, [type, start, stop]] of Object.entries(view.arrays)) {
      const aligned = bytes.slice(4 + size + start, 4 + size + stop).buffer;
      this.arrays[digest] = type === "uint8" ? new Uint8Array(aligned) : new Float32Array(aligned);
    }
    const used = view.charts.flatMap((chart) => chart.series.map((series) => series.digest));
    this.arrays = Object.fromEntries(used.map((digest) => [digest, this.arrays[digest]]));
    const moved = view.start !== this.view?.start && view.start !== this.reported;
    const position = moved ? view.start : (this.view.positions[this.frame] ?? view.start);
    const gaps = view.positions.map((at) => Math.abs(at - position));
    this.frame = Math.max(gaps.indexOf(Math.min(...gaps)), 0);
    view.charts.forEach((chart, i) => {
      if (chart.subject !== this.view?.charts[i]?.subject) this.zooms[i] = {};
    });
    this.view = view;
    this.root.classList.toggle("dl-still", !view.positions.length);
    this.root.style.setProperty("--dl-height", `${view.height}px`);
    this.sentence.textContent = view.sentence;
    this.scrub.max = view.positions.length - 1;
    this.showCards();
    this.showSliders();
    this.draw();
    this.root.dataset.shown = +(this.root.dataset.shown ?? 0) + 1;
  }

  showCards() {
    const create = (i) => {
      const node = add(this.cards, this.host.send ? "button" : "div", "dl-card");
      node.onclick = () => this.host.send?.("focus", i);
      const name = add(node, "span", "dl-name");
      name.innerHTML = '<svg viewBox="0 0 28 8" aria-hidden="true"><path d="M0 4h28"/></svg><b></b><i></i>';
      add(node, "span", "dl-figures");
      add(node, "span", "dl-note");
      return node;
    };
    sync(this.cards, this.view.cards, create, (node, card) => {
      node.style.setProperty("--dl-colour", card.colour);
      node.querySelector("path").style.strokeDasharray = card.dashes;
      node.querySelector("b").textContent = card.title;
      node.querySelector("i").textContent = card.tag;
      node.children[1].textContent = card.figures;
      node.title = card.help;
      node.setAttribute("aria-pressed", !!card.chosen);
      node.disabled = card.chosen === null;
    });
  }

  showSliders() {
    const create = () => {
      const node = add(this.sliders, "label", "dl-slider");
      const text = add(node, "span");
      const input = add(node, "input", "", { type: "range", min: 0 });
      const change = () => [node.slider.name, node.slider.values[input.value]];
      node.describe = () => {
        text.textContent = node.slider.texts[input.value];
        input.setAttribute("aria-valuetext", text.textContent);
      };
      input.onpointerdown = () => (node.dragged = true);
      input.onpointerup = input.onpointercancel = input.onblur = () => (node.dragged = false);
      input.oninput = () => {
        node.describe();
        const question = { experiment: this.view.experiment, change: change() };
        this.fetch((known) => this.host.preview({ ...question, known }));
      };
      input.onchange = () => {
        this.wanted = null;
        this.releases += 1; // an answer still on its way is older than this value
        node.sent = { change: change(), until: performance.now() + 1500 };
        this.host.send("slide", change());
      };
      return node;
    };
    sync(this.sliders, this.host.send ? this.view.sliders : [], create, (node, slider) => {
      const [name, value] = node.sent?.until > performance.now() ? node.sent.change : [];
      if (node.dragged || (name === slider.name && value !== slider.values[slider.at])) return;
      Object.assign(node, { slider, title: slider.help, sent: null });
      node.lastChild.setAttribute("aria-label", slider.label);
      node.lastChild.max = slider.values.length - 1;
      node.lastChild.value = slider.at;
      node.describe();
    });
  }

  // One request at a time, and the latest wins. `ask` gets the digests of the arrays at hand.
  async fetch(ask) {
    this.wanted = ask;
    if (this.asking) return;
    this.asking = true;
    while (this.wanted) {
      const [asking, turn] = [this.wanted, this.releases];
      this.wanted = null;
      const bytes = await asking(Object.keys(this.arrays));
      if (bytes && turn === this.releases && this.root.isConnected) this.show(bytes);
    }
    this.asking = false;
  }

  // The attributes of each animated trace in the present frame.
  changes(chart) {
    const traces = new Map();
    for (const { trace, attribute, digest, shape, offset } of chart.series) {
      const size = shape.reduce((a, b) => a * b);
      const frame = this.arrays[digest].subarray(this.frame * size, (this.frame + 1) * size);
      const flat = Array.from(frame, (value) => (Number.isNaN(value) ? null : value + offset));
      const rows = () => Array.from({ length: shape[0] }, (_, r) => flat.slice(r * shape[1], (r + 1) * shape[1]));
      traces.set(trace, [...(traces.get(trace) ?? []), [attribute, shape.length > 1 ? rows() : flat]]);
    }
    return traces;
  }

  draw(afresh = false) {
    const style = getComputedStyle(this.root);
    this.ink = style.color;
    const create = (i) => {
      const node = add(this.charts, "div", "dl-chart", { role: "img" });
      node.listen = () => {
        node.on("plotly_relayout", (change) => this.keepZoom(i, node, change));
        node.on("plotly_doubleclick", () => this.resetZoom(i));
        node.on("plotly_click", ({ points: [point] }) => {
          const choice = point.data.meta?.choices && point.customdata;
          if (choice != null && choice !== false) this.host.send?.("choose", choice);
        });
      };
      return node;
    };
    const size = (node, chart) => {
      node.style.flexGrow = chart.share;
      node.setAttribute("aria-label", chart.description);
    };
    sync(this.charts, this.view.charts, create, size, this.Plotly.purge);
    this.view.charts.forEach((chart, i) => {
      const node = this.charts.children[i];
      const text = JSON.stringify(chart.figure).replaceAll(INK, style.color).replaceAll(PAPER, style.backgroundColor);
      const { data, layout } = JSON.parse(text);
      Object.assign(layout, { width: node.clientWidth, height: node.clientHeight });
      layout.font.family = style.fontFamily;
      // If only points and hover names have changed, moving them is several times quicker than a new plot.
      const loose = ({ x, y, name, ...rest }) => [rest, rest.showlegend && name, x?.length];
      const frame = JSON.stringify([layout, data.map(loose), chart.subject]);
      const still = this.view.positions.length && node.frame === frame && !afresh;
      node.frame = frame;
      for (const [trace, values] of this.changes(chart)) values.forEach((pair) => assign(data[trace], ...pair));
      if (still) return this.move(i, new Map(data.entries()));
      for (const [axis, range] of Object.entries(this.zooms[i])) layout[axis] = { ...layout[axis], range: [...range] };
      this.Plotly.react(node, data, layout, (node.config ??= this.config(i)));
      node.listen?.();
      node.listen = null;
    });
    this.showPosition();
  }

  config(i) {
    const { Icons, downloadImage } = this.Plotly;
    const save = (format, icon) => ({
      name: format,
      title: `Save as ${format.toUpperCase()}`,
      icon,
      click: (node) => downloadImage(node, { format, filename: "driftlab", scale: format === "png" ? 2 : 1 }),
    });
    const reset = { name: "reset", title: "Reset the zoom", icon: Icons.home, click: () => this.resetZoom(i) };
    return {
      modeBarButtons: [["zoom2d", "pan2d", reset, save("png", Icons.camera), save("svg", Icons.disk)]],
      displaylogo: false,
      doubleClick: false,
      showTips: false,
    };
  }

  keepZoom(i, node, change) {
    for (const key of Object.keys(change)) {
      const [axis, property] = key.split(".");
      if (property?.startsWith("range")) this.zooms[i][axis] = [...node.layout[axis].range];
    }
  }

  resetZoom(i) {
    this.zooms[i] = {};
    this.draw(true);
  }

  showPosition() {
    const { captions, cards } = this.view;
    this.scrub.value = this.root.dataset.frame = this.frame;
    this.caption.textContent = captions[this.frame] ?? "";
    this.scrub.setAttribute("aria-valuetext", this.caption.textContent);
    cards.forEach(({ notes }, i) => (this.cards.children[i].lastChild.textContent = notes[this.frame] ?? notes[0]));
  }

  // Give traces, by number, new attributes.
  move(i, changes) {
    const [node, traces] = [this.charts.children[i], [...changes.keys()]];
    if (traces.some((trace) => node.data[trace].type === "heatmap")) {
      // Plotly animates lines and points alone.
      for (const [trace, values] of changes) Object.entries(values).forEach((pair) => assign(node.data[trace], ...pair));
      return this.Plotly.redraw(node);
    }
    // A move that the next one overtakes is rejected, as it should be.
    this.Plotly.animate(node, { data: [...changes.values()], traces }, AT_ONCE).catch(() => {});
  }

  showFrame(frame) {
    this.frame = Math.min(Math.max(frame, 0), this.view.positions.length - 1);
    if (this.asking) return; // the view on its way will show this frame
    this.view.charts.forEach((chart, i) => {
      const changes = [...this.changes(chart)].map(([trace, values]) => [trace, Object.fromEntries(values)]);
      if (changes.length) this.move(i, new Map(changes));
    });
    this.showPosition();
  }

  seek(frame) {
    this.showFrame(frame);
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      if (!this.playing) this.host.send?.("position", (this.reported = this.view.positions[this.frame]));
    }, 400);
  }

  step(by) {
    this.play(false);
    this.seek(this.frame + by);
  }

  play(playing) {
    this.playing = playing;
    setIcon(this.toggle, ...(playing ? ["pause", "Pause (Space)"] : ["play", "Play (Space)"]));
    cancelAnimationFrame(this.ticking);
    const last = () => this.view.positions.length - 1;
    if (!playing) return this.seek(this.frame);
    if (this.frame === last()) this.showFrame(0);
    let [before, due] = [performance.now(), 0];
    const tick = (now) => {
      if (!this.playing) return;
      if (this.frame >= last()) return this.play(false);
      if (!this.held) due += (Math.min(Math.max(now - before, 0), 200) / 1000) * FRAMES_PER_SECOND * this.speed.value;
      before = now;
      if (due >= 1) this.showFrame(this.frame + Math.floor(due));
      due %= 1;
      this.ticking = requestAnimationFrame(tick);
    };
    this.ticking = requestAnimationFrame(tick);
  }

  // Keys act unless another control has a use for them.
  onKey(event) {
    const { target, key } = event;
    const ours = this.transport.contains(target) || this.cards.contains(target) || (this.sliders.contains(target) && key === " ");
    const taken = ours
      ? target === this.speed || (key === " " && target.matches("button"))
      : target.closest?.("input, textarea, select, button, a, summary, canvas, [role=slider], [role=option]");
    if (taken || !this.view?.positions.length || event.ctrlKey || event.metaKey || event.altKey) return;
    const faster = (by) => {
      this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + by, 0), SPEEDS.length - 1);
    };
    const action = {
      " ": () => this.play(!this.playing),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      "+": () => faster(1),
      "=": () => faster(1),
      "-": () => faster(-1),
    }[key];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}
