// Puts markup in an element, and changes only what differs from what is there.
//
// From one step to the next, a state machine is the same but for its marks. Setting all of it again would cost a
// layout, and lose the reader's selection.

const MOST_PARSED = 64;
/** @type {WeakMap<Element, string>} */
const written = new WeakMap();
/** @type {Map<string, Node[]>} The one that was used longest ago comes first. */
const parsed = new Map();

/**
 * @param {Element} element
 * @param {string[]} parts Each is markup that closes the tags it opens. One that comes back is not parsed again.
 */
export function write(element, ...parts) {
  const html = parts.join("");
  if (written.get(element) === html) return;
  written.set(element, html);
  const wanted = parts.flatMap((part) => parse(part, element));
  patch(element, wanted);
}

/**
 * @param {string} html
 * @param {Element} parent The same tags mean one thing in SVG and another in HTML.
 */
function parse(html, parent) {
  const key = `${parent.localName} ${html}`;
  let nodes = parsed.get(key);
  if (!nodes) {
    const holder = /** @type {Element} */ (parent.cloneNode());
    holder.innerHTML = html;
    nodes = [...holder.childNodes];
  }
  parsed.delete(key);
  parsed.set(key, nodes);
  const [oldest] = parsed.keys();
  if (parsed.size > MOST_PARSED) parsed.delete(oldest);
  return nodes;
}

/**
 * @param {Node} parent
 * @param {Node[]} wanted The page gets copies of these, since they may be wanted again.
 */
function patch(parent, wanted) {
  const present = [...parent.childNodes];
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.appendChild(node.cloneNode(true));
    else if (old.isEqualNode(node)) return;
    else if (old.cloneNode().isEqualNode(node.cloneNode())) patch(old, [...node.childNodes]);
    else old.replaceWith(node.cloneNode(true));
  });
  for (const old of present.slice(wanted.length)) old.remove();
}
