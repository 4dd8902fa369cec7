// Describes what a person can click or fill in.

/**
 * @typedef {Object} Control The fields are those of the Go type.
 * @property {number} ref
 * @property {string} role
 * @property {string} name
 */

const ROLES = new Set(
  "button link tab menuitem menuitemcheckbox menuitemradio option treeitem checkbox switch radio textbox searchbox combobox spinbutton".split(" "),
);
const INPUT_ROLES = { checkbox: "checkbox", radio: "radio", search: "searchbox", number: "spinbutton", range: "slider",
  submit: "button", button: "button", reset: "button", image: "button", hidden: "", file: "" };
const AREAS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], nav, [role=navigation], [role=menu], header, footer, aside, form, main, thead, [role=columnheader]";

/** @type {WeakRef<Element>[]} */
const referenced = [];
/** @type {WeakMap<Element, number>} */
const references = new WeakMap();

/** @param {?Element} element @returns {number} A number for the element that is never 0, or 0 for none. */
function refOf(element) {
  if (!element) return 0;
  if (!references.has(element)) references.set(element, referenced.push(new WeakRef(element)));
  return references.get(element);
}

/** @param {?string} text @returns {string} */
const tidy = (text) => (text ?? "").replace(/[\s\ue000-\uf8ff]+/g, " ").trim().slice(0, 300).toWellFormed();

/** @param {Node} node @param {string[]} texts @returns {string[]} The visible runs of text under node. */
function textsOf(node, texts = []) {
  for (const child of childrenOf(node)) {
    if (child.nodeType === Node.TEXT_NODE && tidy(child.data)) texts.push(tidy(child.data));
    else if (child.nodeType === Node.ELEMENT_NODE && child.localName !== "select" && visible(child)) textsOf(child, texts);
  }
  return texts;
}

/** @param {Element} element @returns {string} Its role if it is a control. */
function roleOf(element) {
  const tag = element.localName;
  if (ROLES.has(element.getAttribute("role"))) return element.getAttribute("role");
  if (element.matches("input[aria-hidden=true]:not([type=checkbox], [type=radio])")) return ""; // it only holds a widget's value
  if (tag === "input") return INPUT_ROLES[element.type] ?? "textbox";
  if (tag === "a" && element.hasAttribute("href")) return "link";
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "select") return "combobox";
  if (tag === "textarea" || (element.isContentEditable && !element.parentElement?.isContentEditable)) return "textbox";
  if (tag === "label" || tag === "body") return "";
  // An item that takes the focus, or says that it is selected, is one that a person can open.
  // So is a row for whose clicks a script listens, on the row or on its table.
  if (element.matches("li, tr, [role=row]") && !element.querySelector("a[href], button")) {
    if (element.matches("[tabindex], [aria-selected], [draggable=true]") || listening.has(element)) return "button";
    if (tag !== "li" && [element.parentElement, element.closest("table, [role=grid]")].some((list) => listening.has(list))) return "button";
  }
  if (element.querySelector(":scope > :is([role=combobox], textarea, input:not([type=checkbox], [type=radio], [type=hidden]))")) return ""; // it only frames a field
  const pointer = /** @param {?Element} e */ (e) => e && getComputedStyle(e).cursor === "pointer";
  const handled = element.onclick || (listening.has(element) && element.childElementCount < 6 && element.textContent.length < 200);
  return (handled && !element.querySelector("a, button, input, select, textarea, tr, li")) || (pointer(element) && !pointer(parentOf(element))) ? "button" : "";
}

/** @param {Element} element @returns {string} What a screen reader would call it. */
function nameOf(element) {
  const root = element.getRootNode();
  const labels = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => (id !== element.id || !element.matches("[role=combobox]") ? root.getElementById(id)?.textContent : ""));
  const field = element.matches("input, textarea, select") || element.isContentEditable;
  return (
    tidy(labels.join(" ")).replace(/\s*[:*]+$/, "") ||
    tidy(element.getAttribute("aria-label")) ||
    tidy([...(element.labels ?? [])].flatMap((label) => textsOf(label)).join(" ")).replace(/\s*[:*]+$/, "") ||
    tidy(field ? (INPUT_ROLES[element.type] === "button" ? element.value || element.alt : "") : textsOf(element).join(" ")) ||
    tidy(element.querySelector("[alt]")?.alt ?? element.querySelector("svg title")?.textContent) ||
    tidy(element.querySelector("[aria-label]")?.getAttribute("aria-label")) ||
    labelOf(element) ||
    (field ? captionOf(element) : "")
  );
}

/** @param {Element} element @returns {string} Its placeholder or tooltip. */
function labelOf(element) {
  const hints = ["placeholder", "data-placeholder", "aria-placeholder", "title", "data-tooltip", "data-bs-original-title"];
  return tidy(hints.map((name) => element.getAttribute(name)).find(Boolean) ?? element.querySelector("[title]")?.title);
}

/** @param {Element} field @returns {string} The short text beside a field that has no label. */
function captionOf(field) {
  for (let box = parentOf(field), depth = 0; box && depth < 3; box = parentOf(box), depth++) {
    if (box.querySelectorAll("input:not([type=hidden]), textarea, select").length > 1) break;
    const buttons = [...box.querySelectorAll("button, a")].flatMap((button) => textsOf(button));
    const text = textsOf(box).find((run) => !buttons.includes(run));
    if (text) return text.length <= 40 ? text.replace(/\s*[:*]+$/, "") : "";
  }
  return "";
}

/** @param {Element} element @returns {string} The words that icon sets put in class names and references. */
function iconOf(element) {
  for (const part of [element, ...element.querySelectorAll("i, span, svg, use, img")].slice(0, 6)) {
    const named = part.getAttribute("data-icon") ?? part.getAttribute("href")?.match(/^[^/]*#(?:icon-)?([a-z][\w-]+)$/)?.[1];
    if (named && part !== element) return named;
    const tested = part.localName === "svg" && part.getAttribute("data-testid")?.match(/^(\w+?)Icon$/)?.[1];
    if (tested) return tested.replace(/(?<=.)[A-Z]/g, "-$&").toLowerCase();
    const classes = [...(part.getAttribute("class") ?? "").matchAll(/(?:^|[\s-])(?:bi|fa|mdi|icon|glyphicon|octicon|lucide|pi|anticon|ri|ph)-([a-z][a-z-]+)/g)];
    const word = classes.map((match) => match[1]).findLast((name) => !/^(solid|regular|fw|lg|sm|only|button)$/.test(name));
    if (word) return word;
  }
  return "";
}

/** @param {Element} element @returns {?Element} The nearest item around it that has siblings like itself. */
function itemOf(element) {
  let nearest = null;
  for (let item = element; item && item.localName !== "body"; item = parentOf(item)) {
    if (item.matches("tr, [role=row]")) return item;
    if (item.matches("td, th, [role=cell], [role=gridcell]")) continue;
    const shape = /** @param {Element} e */ (e) => `${e.localName} ${e.classList[0]} ${e.firstElementChild?.localName}`;
    const alike = [item.previousElementSibling, item.nextElementSibling].filter((other) => other && shape(other) === shape(item));
    if (!alike.length && !item.matches("li, article, [role=listitem]")) continue;
    // A row of buttons is not the item if it sits in one that has text of its own.
    const lone = item.matches("button, input") || (!item.matches("li") && !nearest && textsOf(item).length < 2 && around(item, "tr, li, [role=row]"));
    if (!lone) return item;
    nearest ??= item;
  }
  return nearest;
}

/** @param {Element} element @param {string} selector @returns {?Element} Like closest, but through shadow roots. */
function around(element, selector) {
  while (element && !element.matches(selector)) element = parentOf(element);
  return element;
}

/** @param {Element} element @returns {string|undefined} What a field holds, unless that is a password or a long text. */
function valueOf(element) {
  if (!element.matches("select, textarea, input:not([type=password], [type=checkbox], [type=radio])")) return undefined;
  return element.value.length <= 100 ? element.value : undefined;
}

/** @param {Element} element @param {Map<Element, string[]>} cells A cache of items' texts. @returns {Control} */
function describe(element, cells = new Map()) {
  const item = itemOf(element);
  if (item && !cells.has(item)) cells.set(item, textsOf(item).slice(0, 20));
  const name = nameOf(element);
  const area = around(element, AREAS);
  const dialog = around(element, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]");
  const id = /\d|^:|^_r_/.test(element.id) ? "" : element.id; // such ids are generated
  return {
    ref: refOf(element),
    role: roleOf(element),
    name,
    label: labelOf(element),
    testId: ["data-testid", "data-test", "data-test-id", "data-cy", "data-qa"].map((name) => element.getAttribute(name)).find(Boolean),
    key: element.getAttribute("name") || id,
    icon: iconOf(element),
    drawing: name ? undefined : element.querySelector("path")?.getAttribute("d")?.slice(0, 24),
    area: dialog ? "dialog" : (area?.getAttribute("role") ?? area?.localName ?? "").replace("navigation", "nav"),
    type: element.matches("input, button") ? element.type : "",
    href: typeof element.href === "string" && !/^(#?$|javascript:)/.test(element.getAttribute("href") ?? "") ? element.href : "",
    choices: element.localName === "select" ? [...element.options].map((option) => tidy(option.text)) : undefined,
    values: element.localName === "select" ? [...element.options].map((option) => option.value) : undefined,
    value: element.matches("[role=option]") ? (element.getAttribute("data-value") ?? element.getAttribute("value")) : valueOf(element),
    checked: element.checked === true || element.ariaChecked === "true",
    required: element.required || element.ariaRequired === "true",
    disabled: element.matches(":disabled, [aria-disabled=true], .disabled"),
    opens: element.matches("summary, [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=false], [data-bs-toggle], [data-toggle]"),
    form: refOf(element.form ?? around(element, "form") ?? dialog),
    list: refOf(item && parentOf(item)),
    item: item?.parentNode ? [...item.parentNode.children].indexOf(item) : 0,
    cells: cells.get(item),
  };
}

/** @param {HTMLElement} box One with no height. @returns {boolean} Whether it hides what it holds, as a closed panel does. */
function folded(box) {
  const floats = /** @param {Element} e */ (e) => /fixed|absolute/.test(getComputedStyle(e).position);
  return getComputedStyle(box).overflowY === "hidden" && ![...box.querySelectorAll(":scope > *, :scope > * > *")].some((e) => e.offsetHeight > 100 && floats(e));
}

/** @param {Node} node @param {Element[]} found @returns {Element[]} The visible controls under node. */
function controlsIn(node, found = []) {
  for (const child of childrenOf(node)) {
    if (child.nodeType !== Node.ELEMENT_NODE || child.inert || !visible(child)) continue;
    if (child.offsetHeight === 0 && child.firstElementChild && folded(child)) continue;
    if (child.offsetParent === null && child.getBoundingClientRect().left >= innerWidth) continue; // a closed drawer
    if (roleOf(child)) {
      const box = child.getBoundingClientRect();
      if (box.right > 0 && (box.width > 1 || child.labels?.length)) found.push(child);
    }
    if (!["svg", "select"].includes(child.localName)) controlsIn(child, found);
  }
  return found;
}

/** @returns {Element|undefined} A dialog that does not say that it is modal, but has a sheet over the whole page behind it. */
function overBackdrop() {
  const dialog = [...document.querySelectorAll("[role=dialog], [role=alertdialog]")].findLast(visible);
  const sheet = dialog && document.elementFromPoint(2, 2);
  const fixed = /** @param {?Element} e */ (e) => e && getComputedStyle(e).position === "fixed";
  return sheet && sheet === document.elementFromPoint(2, innerHeight - 2) && sheet.clientWidth > innerWidth / 2 &&
    (fixed(sheet) || fixed(sheet.parentElement)) ? dialog : undefined;
}

/** @returns {Control[]} The controls of the page, or of the modal dialog in front of it. */
api.controls = () => {
  const modal = [...document.querySelectorAll("dialog:modal, [aria-modal=true]")].findLast(visible) ?? overBackdrop();
  const cells = new Map();
  const all = controlsIn(document.body ?? document.documentElement);
  // A dialog's menus are often attached to the end of the page.
  const inFront = /** @param {Element} e */ (e) => !modal || around(e, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [role=listbox], [role=menu]");
  const described = all.filter(inFront).slice(0, 3000).map((element) => describe(element, cells));
  // Records repeat the same controls, while the items of a toolbar or menu differ.
  const counts = new Map();
  const count = /** @param {string} key @returns {string} */ (key) => (counts.set(key, (counts.get(key) ?? 0) + 1), key);
  const keys = described.map((c) => {
    const place = counts.get(count(`${c.list} item ${c.item} ${c.role}`));
    return [count(`${c.list} ${place} ${c.role} ${c.icon} ${c.opens}`), count(`${c.list} named ${c.name}`)];
  });
  return described.map((c, i) => (c.list ? { ...c, rows: counts.get(keys[i][0]) - 1, own: counts.get(keys[i][1]) === 1 } : c));
};
