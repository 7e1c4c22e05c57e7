// Views as plain values, and the patching that makes the document match them. Text only ever
// becomes a text node or an attribute, so no name or record can turn into markup.

const SVG_TAGS = new Set(["svg", "path"]);
const LIVE_PROPERTIES = new Set(["value", "checked"]);

/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();

/**
 * Describes an element. A child that is false or null keeps its place as empty text, so that its
 * siblings keep their nodes, and with them the focus. A changed `key` makes a new node.
 * @param {string} selector A tag and its classes, such as "p.hint".
 * @param {Record<string, unknown>} [props] Attributes, and handlers named "on…".
 * @param {Child[]} children
 * @returns {ElementView}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = classes.concat(/** @type {string[]} */ (props.class ?? [])).filter(Boolean);
  return {
    tag,
    props: { ...props, class: className.join(" ") || null },
    children: children.flatMap(flatten),
  };
}

/** @type {(child: Child) => View[]} */
const flatten = (child) => (Array.isArray(child) ? child.flatMap(flatten) : [child || ""]);

/** @type {(view: View) => string} */
const identity = (view) => (typeof view === "string" ? "" : `${view.tag} ${view.props.key}`);

/** @param {View} view */
function createNode(view) {
  if (typeof view === "string") return document.createTextNode("");
  if (!SVG_TAGS.has(view.tag)) return document.createElement(view.tag);
  return document.createElementNS("http://www.w3.org/2000/svg", view.tag);
}

/** @type {(element: Element, before: ElementView["props"], after: ElementView["props"]) => void} */
function patchProps(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name] ?? null;
    if (name.startsWith("on") || LIVE_PROPERTIES.has(name)) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (name !== "key" && value !== (before[name] ?? null)) {
      if (value === null || value === false) element.removeAttribute(name);
      else element.setAttribute(name, String(value));
    }
  }
}

/** @type {(parent: Element, views: View[]) => void} */
export function patchChildren(parent, views) {
  views.forEach((view, index) => {
    let node = parent.childNodes[index];
    let before = drawn.get(node);
    if (before === undefined || identity(before) !== identity(view)) {
      const fresh = createNode(view);
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      node = fresh;
      before = undefined;
    }
    drawn.set(node, view);
    if (typeof view === "string") {
      if (view !== before) node.textContent = view;
    } else if (node instanceof Element) {
      patchProps(node, typeof before === "object" ? before.props : {}, view.props);
      patchChildren(node, view.children);
    }
  });
  while (parent.childNodes.length > views.length) parent.lastChild?.remove();
}
