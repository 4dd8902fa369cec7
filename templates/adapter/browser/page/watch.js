// Tells when the document is ready, and whether a gesture changed it.

const later = setTimeout.bind(globalThis);
const whenIdle = requestIdleCallback.bind(globalThis);
const clock = performance.now.bind(performance);

/** Timers up to this long are debounces and deferred renders. Longer ones are not waited for. */
const SHORT_TIMER_MS = 1000;
/** An app that offers "Undo" holds a write back for about this long. */
const [UNDO_FROM_MS, UNDO_TO_MS] = [2000, 10000];
/** How long a document that has work under way must go without a new element. */
const STILL_MS = 40;

/** @type {Set<number>} Short timers that have not fired. */
const due = new Set();
/** @type {Map<number, Function>} The last gesture's timers that may hold a write back. */
const held = new Map();
/** @type {WeakSet<EventTarget>} What has a listener for clicks. */
const listening = new WeakSet();
/** @type {Map<string, number>} How often each callback has fired since the last gesture. */
const fired = new Map();
/** @type {WeakMap<Element, ShadowRoot>} Closed roots included. */
const shadows = new WeakMap();
/** @type {WeakMap<Node, number>} How often each node has changed since the last gesture. */
let churn = new WeakMap();
/** @type {WeakMap<Node, number>} The same, before the last gesture. */
let churnBefore = new WeakMap();
let grewAt = clock();
/** @type {?{url: string, changed: boolean, focused: ?Element}} A text field that loses the focus says "change" by itself. */
let gesture = null;

globalThis.setTimeout = new Proxy(setTimeout, {
  apply(set, _, [callback, delay, ...rest]) {
    if (typeof callback !== "function") return set(callback, delay, ...rest);
    if (delay > SHORT_TIMER_MS) {
      const fire = () => (held.delete(id), callback.apply(globalThis, rest));
      const id = set(fire, delay);
      if (gesture && delay >= UNDO_FROM_MS && delay <= UNDO_TO_MS) held.set(id, fire);
      return id;
    }
    // A callback that keeps setting itself again is a clock or a poll.
    const source = delay + String(callback).slice(0, 200);
    const id = set(() => {
      due.delete(id);
      fired.set(source, (fired.get(source) ?? 0) + 1);
      callback.apply(globalThis, rest);
    }, delay);
    if ((fired.get(source) ?? 0) < (delay > 100 ? 1 : delay > 4 ? 3 : 40) && (gesture || delay < SHORT_TIMER_MS)) due.add(id);
    return id;
  },
});
for (const name of ["clearTimeout", "clearInterval"]) {
  globalThis[name] = new Proxy(globalThis[name], { apply: (clear, _, [id]) => (due.delete(id), held.delete(id), clear(id)) });
}

/** @returns {boolean} Whether the page offered to undo the last gesture. If so, its wait is over. */
api.hurry = () => {
  const timers = [...held];
  if (!timers.length || !controlsIn(document.body).some((control) => /^undo\b/i.test(nameOf(control)))) return false;
  for (const [id, fire] of timers) clearTimeout(id), later(fire);
  return true;
};

/** Whether the page uses anything whose work cannot be counted, and may draw later. */
let uncountable = false;
const nextFrame = requestAnimationFrame.bind(globalThis);
const noteUse = /** @param {Function} use */ (use) => (...args) => ((uncountable = true), use(...args));
for (const name of ["requestAnimationFrame", "requestIdleCallback", "setInterval", "IntersectionObserver", "ResizeObserver", "Worker", "WebSocket", "EventSource"]) {
  globalThis[name] = new Proxy(globalThis[name], { apply: noteUse(Reflect.apply), construct: noteUse(Reflect.construct) });
}
IDBFactory.prototype.open = new Proxy(IDBFactory.prototype.open, { apply: noteUse(Reflect.apply) });

const observer = new MutationObserver((records) => {
  for (const target of new Set(records.map((record) => record.target))) churn.set(target, (churn.get(target) ?? 0) + 1);
  for (const record of records) {
    const ticking = (churnBefore.get(record.target) ?? 0) > 5 && record.type !== "attributes" && !record.target.firstElementChild;
    if (gesture && !ticking) gesture.changed = true;
    if (churn.get(record.target) < 20 && [...record.addedNodes].some((node) => node.nodeType === Node.ELEMENT_NODE)) grewAt = clock();
  }
});
const everything = { subtree: true, childList: true, characterData: true, attributes: true };
observer.observe(document, everything);
addEventListener("change", (event) => event.target !== gesture?.focused && gesture && (gesture.changed = true), true);

EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
  apply(add, target, args) {
    if (target && (args[0] === "click" || args[0] === "dblclick")) listening.add(target);
    return Reflect.apply(add, target, args);
  },
});

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(attach, host, options) {
    const root = attach.apply(host, options);
    shadows.set(host, root);
    observer.observe(root, everything);
    return root;
  },
});

/** Starts watching for what a gesture does. */
function beginGesture() {
  observer.takeRecords();
  fired.clear();
  held.clear();
  [churnBefore, churn] = [churn, new WeakMap()];
  globalThis[Symbol.for("mcp.sent")] = 0;
  gesture = { url: location.href, changed: false, focused: document.activeElement?.matches("textarea, input:not([type=checkbox], [type=radio])") ? document.activeElement : null };
}

/** @returns {boolean} Whether the page is empty or shows a sign of loading. */
function showsLoading() {
  if (!document.body || document.readyState === "loading") return true;
  const text = document.body.innerText.trim();
  if (!text && document.scripts.length && !controlsIn(document.body).length && !textsOf(document.body).length) return true;
  if (/^(loading|please wait)\b[^\n]{0,30}(…|\.\.\.)$|^loading$/im.test(text)) return true;
  const signs = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), [class*="spinner" i], [class*="skeleton" i]';
  return [...document.querySelectorAll(signs)].some(
    (sign) => sign.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && sign.getBoundingClientRect().height > 4,
  );
}

/** Signs of loading that outlast this many calls in a row are part of the design. */
const STUCK_CALLS = 150;
let loadingCalls = 0;

/** @returns {Promise<{still: boolean, loading: boolean}>} The state once the work that is queued has been done. */
api.calm = async () => {
  const careful = uncountable || gesture !== null;
  await new Promise((done) => {
    const afterOtherTasks = () => scheduler.postTask(done, { priority: "background" });
    if (careful || loadingCalls || due.size) nextFrame(() => whenIdle(done));
    else afterOtherTasks();
    // A page that animates on a busy machine is never idle, and one that computes has tasks for ever.
    later(afterOtherTasks, 100);
    later(done, 1000);
  });
  const sliding = document.getAnimations().some((a) => a.playState === "running" && a.effect?.getComputedTiming().endTime <= 500);
  const still = !due.size && !(gesture && sliding) && (!uncountable || clock() - grewAt >= STILL_MS) && document.readyState === "complete";
  loadingCalls = showsLoading() ? loadingCalls + 1 : 0;
  return { still: still && framesStill(), loading: loadingCalls > 0 && (loadingCalls < STUCK_CALLS || !document.body?.innerText.trim()) };
};

/** @returns {boolean} Whether this document and its same-origin frames have no short timer due. */
function framesStill() {
  return !due.size && [...document.querySelectorAll("iframe, frame")].every((frame) => apiOf(frame)?.framesStill() ?? true);
}
api.framesStill = framesStill;
api.shadowOf = /** @param {Element} host */ (host) => shadows.get(host);

/** @param {HTMLIFrameElement} frame @returns {?typeof api} The script of a same-origin frame. */
function apiOf(frame) {
  return frame.contentDocument?.defaultView?.[Symbol.for("mcp.page")];
}

/** @returns {boolean} Whether the last gesture changed anything. A new document has seen none. */
api.moved = () => !gesture || gesture.changed || gesture.url !== location.href || api.sent();

/** @returns {boolean} Whether the last gesture sent, or tried to send, a message on a socket. */
api.sent = () => globalThis[Symbol.for("mcp.sent")] > 0;
