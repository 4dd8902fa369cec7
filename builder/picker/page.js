// The list of operations. A spec's text is only ever set as textContent.

/**
 * @typedef {{key: string, summary?: string, tags?: string[], risk?: string, dropped?: string}} Operation
 * @typedef {{title: string, operation_count: number, operations: Operation[]}} Listing
 * @typedef {{operation: Operation, words: string, element: HTMLElement, box: HTMLInputElement}} Row
 * @typedef {{element: HTMLDetailsElement, box: HTMLInputElement, rows: Row[]}} Group
 */

/** @type {(selector: string, root?: ParentNode) => any} */
const find = (selector, root = document) => root.querySelector(selector);
/** @type {(template: string) => any} */
const clone = (template) => find(template).content.firstElementChild.cloneNode(true);

/** Groups start open when no more operations than this match. */
const FEW = 60;
const MOST_OPERATIONS = 50_000;

/** @type {Group[]} */
let groups = [];
let specURL = "";

/** @type {(rows: Row[]) => Row[]} */
const shown = (rows) => rows.filter((row) => !row.element.hidden);
/** @type {() => Row[]} */
const allRows = () => groups.flatMap((group) => group.rows);
/** @type {() => string[]} */
const tickedKeys = () => allRows().filter((row) => row.box.checked).map((row) => row.operation.key);

/** @type {(text: string, failed?: boolean) => void} */
function tell(text, failed = false) {
  find("#message").textContent = text;
  find("#message").classList.toggle("failed", failed);
}

/** @type {(work: () => Promise<unknown>) => Promise<unknown>} */
const attempt = (work) => work().catch((error) => tell(error.message, true));

/** @type {(operation: Operation) => Row} */
function makeRow(operation) {
  const element = clone("#row");
  const [method, ...path] = operation.key.split(" ");
  find(".method", element).textContent = method;
  find(".path", element).textContent = path.join(" ");
  find(".summary", element).textContent = operation.summary ?? "";
  const badge = find(".badge", element);
  badge.textContent = badge.dataset.risk = operation.risk ?? "not hosted";
  badge.title = operation.dropped ?? "";
  const words = [operation.key, operation.summary, ...(operation.tags ?? [])].join(" ").toLowerCase();
  return { operation, words, element, box: find("input", element) };
}

/** @type {(listing: Listing) => void} */
function show(listing) {
  find("#title").textContent = listing.title || "Endpoint picker";
  const byTag = Map.groupBy(listing.operations, (operation) => operation.tags?.[0] ?? "Untagged");
  groups = [...byTag].sort(([a], [b]) => a.localeCompare(b)).map(([tag, operations]) => {
    const element = clone("#group");
    const group = { element, box: find("input", element), rows: operations.map(makeRow) };
    find(".tag", element).textContent = tag;
    for (const row of group.rows) find(".rows", element).append(row.element);
    group.box.ariaLabel = `All shown in ${tag}`;
    group.box.onchange = () => tick(shown(group.rows), group.box.checked);
    return group;
  });
  find("#groups").replaceChildren(...groups.map((group) => group.element));
  tell("");
  filter();
}

/** @type {() => void} */
function filter() {
  const wanted = find("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const risk = find("#risk").value;
  for (const { element, words, operation } of allRows()) {
    element.hidden = (risk !== "" && operation.risk !== risk) || !wanted.every((word) => words.includes(word));
  }
  const open = wanted.length > 0 || shown(allRows()).length <= FEW;
  for (const group of groups) {
    group.element.hidden = shown(group.rows).length === 0;
    group.element.open = open;
  }
  count();
}

/** @type {(rows: Row[], ticked: boolean) => void} */
function tick(rows, ticked) {
  for (const row of rows) row.box.checked = ticked;
  count();
}

/** @type {() => void} */
function count() {
  for (const group of groups) {
    const rows = shown(group.rows);
    const ticked = rows.filter((row) => row.box.checked).length;
    find(".tally", group.element).textContent = ticked ? `${ticked} of ${rows.length} ticked` : rows.length;
    group.box.checked = ticked === rows.length;
    group.box.indeterminate = ticked > 0 && ticked < rows.length;
  }
  const ticked = tickedKeys().length;
  find("#count").textContent = `${ticked} ticked, ${shown(allRows()).length} of ${allRows().length} shown`;
  for (const button of ["#copy", "#export", "#send"]) find(button).disabled = ticked === 0;
}

/** @type {() => Promise<void>} */
async function load() {
  tell("Reading the spec…");
  const asked = specURL;
  const result = await (await host).call("pick_openapi_endpoints", { spec_url: asked, limit: MOST_OPERATIONS });
  if (asked === specURL) show(JSON.parse(answerOf(result)));
}

/**
 * Shows text, selected, for where the clipboard or downloads are closed to the page.
 * @type {(text: string) => void}
 */
function offer(text) {
  Object.assign(find("#output"), { value: text, hidden: false }).select();
  find("#output").focus();
}

/** @type {() => Promise<void>} */
async function copyKeys() {
  const text = JSON.stringify(tickedKeys(), null, 2);
  offer(text);
  tell("Copy these keys into tool_filter.include_operation_keys.");
  await navigator.clipboard?.writeText(text).then(() => tell("Copied. Use them as tool_filter.include_operation_keys."), () => {});
}

/** @type {() => Promise<void>} */
async function exportSpec() {
  tell("Trimming the spec…");
  const result = await (await host).call("export_trimmed_openapi_spec", { spec_url: specURL, operation_keys: tickedKeys() });
  // The spec's own digits are kept, since a large number would lose some as a double.
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const exact = (_, value, context) => (typeof value === "number" && context ? JSON.rawJSON(context.source) : value);
  const text = JSON.stringify(JSON.parse(answerOf(result), exact).spec, null, 2);
  if (await (await host).save("openapi.trimmed.json", text)) return tell("Exported openapi.trimmed.json.");
  offer(text);
  tell("Copy the trimmed spec from here.");
}

/** @type {() => Promise<void>} */
async function sendKeys() {
  const filter = JSON.stringify({ include_operation_keys: tickedKeys() });
  const reply = await (await host).say(`I picked these operations of ${specURL}. Use this tool_filter: ${filter}`);
  tell(reply?.isError ? "The chat did not take the message; copy the keys instead." : "Sent to the chat.", Boolean(reply?.isError));
}

/** @type {(event: KeyboardEvent) => void} */
function navigate(event) {
  const focused = /** @type {HTMLElement} */ (event.target);
  if (event.key === "/" && !focused.matches("input:not([type=checkbox]), textarea")) {
    event.preventDefault();
    return find("#search").focus();
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !focused.matches("#search, #groups *")) return;
  event.preventDefault();
  const stops = [find("#search"), ...document.querySelectorAll(
    "details:not([hidden]) > summary, details[open]:not([hidden]) .row:not([hidden]) > input")];
  stops[stops.indexOf(focused) + step]?.focus();
}

/** @type {() => Promise<Host>} */
function startInChat() {
  find("#send").hidden = false;
  tell("Reading the spec…");
  return chatHost(
    (args) => {
      specURL = args.spec_url ?? "";
    },
    (result) => attempt(async () => {
      const listing = JSON.parse(answerOf(result));
      if (listing.operations.length === listing.operation_count) return show(listing);
      // The model gets only the start of a long list. The person gets all of it.
      await load().catch((error) => {
        show(listing);
        tell(`Only some operations are shown: ${error.message}`, true);
      });
    }),
  );
}

/** @type {() => Promise<Host>} */
async function startAlone() {
  find("#source").hidden = false;
  find("#source").onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    specURL = find("#spec-url").value.trim();
    show({ title: "", operation_count: 0, operations: [] });
    attempt(load);
  };
  // A link fills the field in but does not load it, so that no other site can make the builder fetch.
  find("#spec-url").value = new URLSearchParams(location.search).get("spec_url") ?? "";
  find(find("#spec-url").value ? "#load" : "#spec-url").focus();
  return browserHost(find("#key"));
}

const host = parent === window ? startAlone() : startInChat();

find("#search").oninput = find("#risk").onchange = filter;
find("#groups").onchange = count;
find("#tick-shown").onclick = () => tick(shown(allRows()), true);
find("#clear").onclick = () => tick(allRows(), false);
find("#copy").onclick = () => attempt(copyKeys);
find("#export").onclick = () => attempt(exportSpec);
find("#send").onclick = () => attempt(sendKeys);
addEventListener("keydown", navigate);
