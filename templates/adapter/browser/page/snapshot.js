// Writes out the page as a person sees it.

const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const UNSEEN = new Set(["style", "noscript", "template"]);

/** @type {WeakMap<Element, Map<string, string>>} Every row that a scrolled list has shown, by its text. */
const scrolled = new WeakMap();

/** @param {string} text @returns {string} */
const escaped = (text) => text.replace(/[&<>"]/g, (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" })[c]);

/** @param {Node} node @returns {Iterable<Node>} Its children as rendered: through shadow roots, slots and frames. */
function childrenOf(node) {
  if (node.localName === "slot" && node.assignedNodes().length) return node.assignedNodes();
  if (node.localName === "iframe" || node.localName === "frame") return node.contentDocument?.body?.childNodes ?? [];
  return (node.shadowRoot ?? node.ownerDocument.defaultView?.[Symbol.for("mcp.page")]?.shadowOf(node) ?? node).childNodes;
}

/** @param {Element} element @returns {?Element} Its parent as rendered. */
function parentOf(element) {
  return element.assignedSlot ?? element.parentElement ?? element.parentNode?.host ?? element.ownerDocument.defaultView?.frameElement;
}

/** @param {Element} element @returns {boolean} */
function visible(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  return ["option", "optgroup"].includes(element.localName) || getComputedStyle(element).display === "contents";
}

/** @param {Element} element @returns {Map<string, string>} Its attributes, with a field's current state. */
function attributesOf(element) {
  const attributes = new Map([...element.attributes].map(({ name, value }) => [name, value]));
  const flag = /** @param {string} name @param {boolean} on */ (name, on) => (on ? attributes.set(name, "") : attributes.delete(name));
  if (element.localName === "input") {
    if (element.type === "checkbox" || element.type === "radio") flag("checked", element.checked);
    else if (element.type === "password") attributes.delete("value");
    else attributes.set("value", element.value);
  }
  if (element.localName === "option") flag("selected", element.selected);
  if (element.ownerDocument !== document && typeof element.href === "string") attributes.set("href", element.href);
  attributes.delete("srcdoc");
  return attributes;
}

/** @param {Node} node @param {boolean} judge Whether to mark what cannot be seen. @returns {string} */
function markup(node, judge) {
  if (node.nodeType === Node.TEXT_NODE) return escaped(node.data);
  if (node.nodeType !== Node.ELEMENT_NODE || UNSEEN.has(node.localName)) return "";
  if (node.localName === "script") {
    return /json/.test(node.type) ? `<script type="${escaped(node.type)}">${node.text.replaceAll("</", "<\\/")}</script>` : "";
  }
  const attributes = attributesOf(node);
  if (node.localName === "head") judge = false;
  if (judge && node.type !== "hidden") {
    judge = visible(node);
    if (judge) attributes.delete("hidden");
    else attributes.set("hidden", "");
  }
  // A parser would drop what these hold.
  const tag = ["iframe", "frame", "frameset"].includes(node.localName) ? "div" : node.localName;
  let html = `<${tag}`;
  for (const [name, value] of attributes) html += ` ${name}="${escaped(value)}"`;
  html += ">";
  if (VOID.has(tag)) return html;
  if (tag === "textarea") html += "\n" + escaped(node.value);
  else if (scrolled.has(node)) html += [...scrolled.get(node).values()].join("");
  else for (const child of childrenOf(node)) html += markup(child, judge);
  return `${html}</${tag}>`;
}

/** @returns {{url: string, html: string}} */
api.snapshot = () => ({ url: location.href, html: "<!DOCTYPE html>" + markup(document.documentElement, true).toWellFormed() });
