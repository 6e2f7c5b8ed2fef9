// Shows what the kernel sends, and sends back clicks and keys. Only zooming and scrolling happen here.

const KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];
const ZOOM_STEP = 1.25;
const SMALLEST_READABLE = 0.62;
const TALL = 3000;
const PANE = `<div class="cl-pane"><h4></h4><div class="cl-scroller"><svg class="cl-graph" role="img">
  <g class="cl-pieces"></g><g class="cl-marks"></g></svg></div></div>`;

function change(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

// A browser paints even what is scrolled far out of view, which in a tall picture is most of the work.
function cull({ firstElementChild: svg, scrollTop, clientHeight }) {
  const { height } = svg.viewBox.baseVal;
  const scale = parseFloat(svg.style.height) / height;
  for (const node of svg.firstElementChild.children) {
    const [top, bottom] = node.span.map((y) => y * scale - scrollTop);
    const isFar = height > TALL && (bottom < -clientHeight || top > 2 * clientHeight);
    change(node, "display", isFar ? "none" : "inline");
  }
}

// Setting text is what takes a browser time, so a piece that is there already is only moved.
function paint(svg, { viewBox, description, pieces }, patch) {
  change(svg, "viewBox", viewBox);
  change(svg, "aria-label", description);
  const parent = svg.firstElementChild;
  const spare = new Map([...parent.children].map((node) => [node.markup, node]));
  const nodes = pieces.map((piece, index) => {
    const { markup, place, span } = patch[index] ?? piece;
    const node = spare.get(markup) ?? document.createElementNS(svg.namespaceURI, "g");
    if (!spare.delete(markup)) node.innerHTML = node.markup = markup;
    change(node, "transform", place);
    node.span = span;
    return node;
  });
  const wanted = new Set(nodes);
  for (const node of [...parent.children]) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

function render({ model, el }) {
  el.innerHTML = `
    <div class="cl-stage" tabindex="0" data-lm-suppress-shortcuts="true">
      <div class="cl-caption" aria-live="polite"></div>
      <div class="cl-middle">
        <div class="cl-view">
          <div class="cl-zoom">
            <button data-zoom="out" title="Zoom out" aria-label="Zoom out">−</button>
            <button data-zoom="in" title="Zoom in" aria-label="Zoom in">+</button>
            <button data-zoom="fit" title="Show the whole diagram">Fit</button>
          </div>
          <div class="cl-panes"></div>
        </div>
        <div class="cl-side"></div>
      </div>
      <div class="cl-footer"></div>
    </div>`;
  const part = (name) => el.querySelector(`.cl-${name}`);
  const scrollers = () => [...el.querySelectorAll(".cl-scroller")];
  const written = {};
  let edition; // That of the pictures on show
  let zoom = "width"; // "width", "fit", or a scale that the reader chose

  function scaleOf(scroller) {
    if (typeof zoom === "number") return zoom;
    const { width, height } = scroller.firstElementChild.viewBox.baseVal;
    const across = Math.min(1, (scroller.clientWidth - 2) / width);
    const tallest = parseFloat(getComputedStyle(scroller).maxHeight) - 6;
    return zoom === "fit" ? Math.min(across, tallest / height) : Math.max(across, SMALLEST_READABLE);
  }

  function arrange() {
    scrollers().forEach((scroller, index) => {
      if (!scroller.clientWidth) return;
      const svg = scroller.firstElementChild;
      const scale = scaleOf(scroller);
      svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
      svg.style.height = `${svg.viewBox.baseVal.height * scale}px`;
      const focus = model.get("frame").panes[index]?.focus;
      if (focus) reveal(scroller, focus.map((length) => length * scale));
      cull(scroller);
    });
  }

  // Scrolls the pane alone, and only if it must: scrollIntoView would move the notebook too.
  function reveal(scroller, [x, y, width, height]) {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = scroller;
    if (y < scrollTop + 10 || y + height > scrollTop + clientHeight - 40) scroller.scrollTop = y - clientHeight / 2;
    if (x < scrollLeft || x + width > scrollLeft + clientWidth) scroller.scrollLeft = x - Math.max(0, clientWidth - width) / 2;
  }

  function update() {
    const frame = model.get("frame");
    const pictures = model.get("pictures");
    if (!frame.panes) return;
    if (pictures.length !== scrollers().length) part("panes").innerHTML = PANE.repeat(pictures.length);
    scrollers().forEach((scroller, index) => {
      if (edition !== frame.edition) paint(scroller.firstElementChild, pictures[index], model.get("patch"));
      scroller.previousElementSibling.textContent = frame.panes[index].title;
      scroller.querySelector(".cl-marks").innerHTML = frame.panes[index].marks;
    });
    edition = frame.edition;
    for (const name of ["caption", "side", "footer"]) {
      if (written[name] !== frame[name]) part(name).innerHTML = written[name] = frame[name];
    }
    arrange();
  }

  part("stage").addEventListener("click", ({ target }) => {
    const { zoom: wish, command, id } = target.closest("[data-zoom], [data-command], .cl-scroller [data-id]")?.dataset ?? {};
    if (wish === "fit") zoom = zoom === "fit" ? "width" : "fit";
    else if (wish) zoom = Math.min(4, Math.max(0.05, scaleOf(scrollers()[0]) * ZOOM_STEP ** (wish === "in" ? 1 : -1)));
    if (wish) arrange();
    if (command) model.send({ command });
    if (id) {
      const pane = scrollers().indexOf(target.closest(".cl-scroller"));
      const node = target.closest(".cl-pieces > g");
      const piece = [...node.parentNode.children].indexOf(node);
      model.send({ edition: model.get("frame").edition, pane, piece, id: Number(id) });
    }
  });

  part("panes").addEventListener("scroll", ({ target }) => cull(target), true);

  // The keys also work while one of the buttons around the stage has the focus, but not in a field or a slider.
  function onKey(event) {
    const inside = el.closest(".cl-widget")?.contains(event.target);
    if (!inside || !KEYS.includes(event.key) || !event.target.matches(".cl-stage, button")) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ command: event.key });
  }
  window.addEventListener("keydown", onKey, true);

  const observer = new ResizeObserver(() => requestAnimationFrame(arrange));
  observer.observe(part("view"));
  model.on("change:frame", update);
  update();
  return () => {
    window.removeEventListener("keydown", onKey, true);
    observer.disconnect();
  };
}

export default { render };
