/** Builds an element. Strings become text nodes, so nothing passed here is ever read as HTML. */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Only for an author's Markdown or code, which the server has rendered and sanitised. */
export function authored(html) {
  return Object.assign(h("div", { class: "prose" }), { innerHTML: html });
}

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's children, leaving out those that are empty or false. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function part(root, name) {
  return root.querySelector(`[data-part="${name}"]`);
}

export function icon(name) {
  return svg(
    "svg",
    { class: "icon", "aria-hidden": "true" },
    svg("use", { href: `#icon-${name}` }),
  );
}

/** A tick or a cross, with words for those who cannot see it. */
export function mark(right, words = right ? "Right" : "Wrong") {
  return h(
    "span",
    { class: `mark ${right ? "good" : "bad"}`, role: "img", "aria-label": words },
    icon(right ? "right" : "wrong"),
  );
}

/** Messages put code between backticks. */
export function withCode(text) {
  return text
    .split(/`([^`\n]+)`/)
    .map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(score) {
  // Rounded down at the top, so that only a full score reads 100%.
  return `${score < 1 ? Math.min(99, Math.round(score * 100)) : 100}%`;
}
