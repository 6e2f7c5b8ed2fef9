// Small helpers for the document.

/**
 * An element that must be there.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {T}
 */
export function part(parent, selector) {
  const found = parent.querySelector(selector);
  if (!found) throw new Error(`compilerlab: nothing matches ${selector}`);
  return /** @type {T} */ (found);
}

/** @param {string} text */
export function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/**
 * Setting what is already there would cost a layout, and lose the reader's selection.
 * @param {Element} element
 * @param {string} html
 */
export function write(element, html) {
  if (written.get(element) === html) return;
  written.set(element, html);
  const wanted = /** @type {Element} */ (element.cloneNode());
  wanted.innerHTML = html;
  patch(element, wanted);
}

/**
 * Replaces only the children that differ. From one step to the next, a state machine is the same but for its marks.
 * @param {Node} parent
 * @param {Node} wanted
 */
function patch(parent, wanted) {
  const [before, after] = [[...parent.childNodes], [...wanted.childNodes]];
  after.forEach((node, index) => {
    const old = before[index];
    if (!old) parent.appendChild(node);
    else if (!old.cloneNode().isEqualNode(node.cloneNode())) old.replaceWith(node);
    else if (!old.isEqualNode(node)) patch(old, node);
  });
  for (const old of before.slice(after.length)) old.remove();
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
export function change(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * The nearest element around an event's target that matches a selector.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function around(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}
