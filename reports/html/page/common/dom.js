// Builds elements. Every string becomes a text node: nothing here parses markup.

const STEERING = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

function visible(text) {
  return text.replace(STEERING, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length <= 2 ? "\\x" + code.padStart(2, "0") : "\\u" + code;
  });
}

// Children may be nested lists; null, undefined, false and "" are left out.
function fill(element, ...children) {
  const nodes = children.flat(Infinity).filter(Boolean);
  element.replaceChildren(
    ...nodes.map((node) => (node instanceof Node ? node : visible(`${node}`))),
  );
  return element;
}

function configure(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function html(tag, attributes = {}, ...children) {
  return configure(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return configure(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

const byId = (id) => document.getElementById(id);

// A box for a chart that `draw(width)` makes, drawn again whenever the width changes.
function chartBox(draw) {
  const box = html("div", { class: "chart" });
  box.redraw = () => {
    box.drawnWidth = box.clientWidth;
    fill(box, draw(box.drawnWidth));
  };
  return box;
}

function drawCharts() {
  for (const box of document.querySelectorAll(".chart")) {
    if (box.clientWidth > 0 && box.clientWidth !== box.drawnWidth) box.redraw();
  }
}
