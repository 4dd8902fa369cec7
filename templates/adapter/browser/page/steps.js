// Prepares gestures, and does those that real input events cannot.

/** Inputs that take a whole value and not keystrokes. */
const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);

/** @typedef {{x?: number, y?: number, next?: string, problem?: string, choices?: string[]}} Aim */

/** @param {Element} element @returns {Aim} A point at which a click reaches the element. */
function pointAt(element) {
  element.scrollIntoViewIfNeeded(true);
  const boxes = [element, ...(element.labels ?? [])].flatMap((part) => [...part.getClientRects()]);
  for (const box of boxes) {
    for (const across of [0.5, 0.2, 0.8]) {
      let [x, y] = [box.left + box.width * across, box.top + box.height / 2];
      let hit = element.getRootNode().elementFromPoint(x, y);
      // A click on a row must not land on one of the row's own buttons.
      while (hit && hit !== element && hit.control !== element && !hit.matches("a[href], button, input")) hit = parentOf(hit);
      if (hit !== element && hit?.control !== element) continue;
      for (let frame = element.ownerDocument.defaultView.frameElement; frame; frame = frame.ownerDocument.defaultView.frameElement) {
        const outer = frame.getBoundingClientRect();
        [x, y] = [x + outer.left + frame.clientLeft, y + outer.top + frame.clientTop];
      }
      return { x, y, next: "click" };
    }
  }
  return { problem: "is covered by something else" };
}

/** @param {Element} field @returns {Aim} */
function announce(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return {};
}

/** @param {Element} field @param {string} value @returns {Aim} */
function fill(field, value) {
  if (field.localName === "select") {
    const option = [...field.options].find((choice) => tidy(choice.text).toLowerCase() === tidy(value).toLowerCase());
    if (!option) return { choices: [...field.options].slice(0, 50).map((choice) => tidy(choice.text)) };
    option.selected = true;
    return announce(field);
  }
  if (["checkbox", "switch", "radio"].includes(roleOf(field))) {
    return (field.checked ?? field.ariaChecked === "true") === (value === "true") ? {} : pointAt(field);
  }
  if (field.readOnly || !(field.select || field.isContentEditable)) return { problem: "cannot be typed in" };
  if (PICKERS.has(field.type)) {
    // Frameworks replace the element's own setter, and ignore what goes through it.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, value);
    return value && !field.value ? { choices: [`a ${field.type} in ISO 8601 form`] } : announce(field);
  }
  field.focus();
  if (field.getRootNode().activeElement !== field) return { problem: "does not take the focus" };
  if (field.select) field.select();
  else field.ownerDocument.getSelection().selectAllChildren(field);
  return { next: "type" };
}

/** @param {{ref: number, gesture: string, value: string, write: boolean}} request @returns {Aim} */
api.aim = ({ ref, gesture: kind, value, write }) => {
  const element = referenced[ref - 1]?.deref();
  if (write) for (const view of [globalThis, element?.ownerDocument.defaultView]) if (view) view[Symbol.for("mcp.write")] = true;
  if (!write && kind !== "decline") forget();
  if (ref > 0 && !element?.isConnected) return { problem: "has left the page" };
  if (element?.matches(":disabled, [aria-disabled=true]")) return { problem: "is disabled" };
  if (element && element.ownerDocument !== document) observer.observe(element.ownerDocument, everything);
  // What would open in a new tab opens here, where it can be read.
  for (const opener of [element?.closest("a"), element?.form]) if (opener?.getAttribute("target") === "_blank") opener.target = "_self";
  beginGesture();
  if (kind === "press") return element?.focus(), {};
  if (kind === "fill" || (kind === "choose" && element.localName === "select")) return fill(element, value);
  // The browser's own menu would take the next click.
  if (kind === "right_click") addEventListener("contextmenu", (event) => event.preventDefault(), { once: true });
  // Clicking a field only moves the focus, and the current tab is already shown.
  gesture.changed = element.matches("input:not([type=submit], [type=button]), textarea, select, [aria-selected=true], [aria-current]");
  return pointAt(element);
};

/** @returns {{username?: Control, password?: Control, open?: Control}} The sign-in fields, or what leads to them. */
api.signInForm = () => {
  const all = controlsIn(document.body);
  const words = /** @param {Element} e */ (e) => `${e.type} ${e.autocomplete} ${e.name} ${e.id} ${nameOf(e)}`;
  const password = all.find((e) => e.type === "password" && e.autocomplete !== "new-password");
  const texts = all.filter((e) => e.matches("input") && ["text", "email", "tel"].includes(e.type) && !e.readOnly);
  const username = password
    ? texts.findLast((e) => e.form === password.form && all.indexOf(e) < all.indexOf(password))
    : texts.find((e) => /user|e-?mail|login|identifier/i.test(words(e)) && /sign.?in|log.?in/i.test(location.href + document.title + e.form?.innerText));
  const open = all.find((e) => /^(sign|log) ?(in|on)\b/i.test(nameOf(e)));
  return { username: username && describe(username), password: password && describe(password), open: open && describe(open) };
};

/** @param {number} ref A field. @returns {?Control} The button that sends it. */
api.submitter = (ref) => {
  const field = referenced[ref - 1].deref();
  const all = controlsIn(document.body);
  const buttons = all.slice(all.indexOf(field)).filter((e) => roleOf(e) === "button" && !e.disabled);
  const button =
    buttons.find((e) => /^((sign|log) ?(in|on)|next|continue|submit)$/i.test(nameOf(e))) ??
    buttons.find((e) => field.form && e.form === field.form && e.getAttribute("type") === "submit");
  return button ? describe(button) : null;
};

/** @returns {boolean} Whether there was more of the page's longest list to scroll to. */
api.scroll = () => {
  let list = null;
  const size = /** @param {?Element} e */ (e) => (e ? e.childElementCount * Math.min(e.clientWidth, 600) : 0);
  const search = /** @param {Node} node */ (node) => {
    for (const child of childrenOf(node)) {
      if (child.nodeType !== Node.ELEMENT_NODE || !visible(child)) continue;
      if (size(child) > size(list)) list = child;
      search(child);
    }
  };
  search(document.body);
  if (!list) return false;
  // A virtualised list drops the rows that leave the screen, so they are kept here.
  const rows = scrolled.get(list) ?? new Map();
  const seen = new Map();
  for (const row of list.children) {
    const text = textsOf(row).join("\n");
    seen.set(text, (seen.get(text) ?? 0) + 1);
    if (text) rows.set(`${seen.get(text)} ${text}`, markup(row, true));
  }
  scrolled.set(list, rows);

  let box = list;
  while (box && !(box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY))) box = parentOf(box);
  box ??= document.scrollingElement;
  beginGesture();
  const from = box.scrollTop;
  const rendered = list.lastElementChild.getBoundingClientRect().bottom - Math.max(box.getBoundingClientRect().top, 0);
  box.scrollBy({ top: Math.max(box.clientHeight * 0.9, rendered - box.clientHeight / 2), behavior: "instant" });
  return box.scrollTop > from;
};
