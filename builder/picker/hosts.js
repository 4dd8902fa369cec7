// The two places where the page can run: alone in a browser, or in a chat's frame.

/**
 * @typedef {{content?: {text?: string}[], isError?: boolean}} ToolResult
 * @typedef {object} Host
 * @property {(name: string, args: object) => Promise<ToolResult>} call runs one of the builder's tools
 * @property {(name: string, text: string) => Promise<boolean>} save offers a file, and says whether it could
 * @property {(text: string) => Promise<unknown>} [say] sends a message to the chat
 */

/**
 * Gives the JSON text of a tool's answer, or throws its failure.
 * @param {ToolResult} result
 * @returns {string}
 */
function answerOf(result) {
  const text = result.content?.[0]?.text ?? "";
  if (!result.isError) return text;
  throw new Error(text.startsWith("{") ? JSON.parse(text).error.message : text);
}

/**
 * Talks to the builder that served the page.
 * @param {HTMLInputElement} key the field for the caller's key, shown once it is needed
 * @returns {Host}
 */
function browserHost(key) {
  return {
    async call(name, args) {
      const reply = await fetch(`tools/${name}`, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(key.value && { Authorization: `Bearer ${key.value.trim()}` }) },
        body: JSON.stringify(args),
      });
      if (reply.status === 401) {
        key.hidden = false;
        key.focus();
        throw new Error("Enter your key for this builder, then load the spec again.");
      }
      return { content: [{ text: await reply.text() }], isError: !reply.ok };
    },
    async save(name, text) {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      link.download = name;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      return true;
    },
  };
}

/**
 * Talks to the chat around the frame, in the MCP Apps protocol.
 * @param {(args: {spec_url?: string, query?: string}) => void} onInput gets the arguments of the call that opened the page
 * @param {(result: ToolResult) => void} onResult gets that call's result
 * @returns {Promise<Host>}
 */
async function chatHost(onInput, onResult) {
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  let lastID = 0;
  /** @type {(message: object) => void} */
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  /** @type {(method: string, params: object) => Promise<any>} */
  const ask = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastID, { resolve, reject });
      post({ id: lastID, method, params });
    });
  /** @type {(context?: {theme?: string}) => void} */
  const adopt = (context) => {
    if (context?.theme) document.documentElement.style.colorScheme = context.theme;
  };
  /** @type {Map<string, (params: any) => void>} */
  const handlers = new Map([
    ["ui/notifications/tool-input", (params) => onInput(params.arguments ?? {})],
    ["ui/notifications/tool-result", onResult],
    ["ui/notifications/tool-cancelled", () => onResult({ isError: true, content: [{ text: "The call was cancelled." }] })],
    ["ui/notifications/host-context-changed", adopt],
    ["ui/resource-teardown", () => {}],
    ["ping", () => {}],
  ]);

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    if (data.method === undefined) {
      if (data.error) waiting.get(data.id)?.reject(new Error(data.error.message));
      else waiting.get(data.id)?.resolve(data.result);
      waiting.delete(data.id);
      return;
    }
    const handler = handlers.get(data.method);
    handler?.(data.params);
    if (data.id === undefined) return;
    post(handler ? { id: data.id, result: {} } : { id: data.id, error: { code: -32601, message: "Method not found" } });
  });

  const { hostCapabilities, hostContext } = await ask("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "endpoint-picker", version: "1.0.0" },
    appCapabilities: {},
  });
  adopt(hostContext);
  post({ method: "ui/notifications/initialized", params: {} });
  post({ method: "ui/notifications/size-changed", params: { height: 560 } });
  return {
    call: (name, args) => ask("tools/call", { name, arguments: args }),
    say: (text) => ask("ui/message", { role: "user", content: [{ type: "text", text }] }),
    async save(name, text) {
      if (!hostCapabilities?.downloadFile) return false;
      const resource = { uri: `file:///${name}`, mimeType: "application/json", text };
      return !(await ask("ui/download-file", { contents: [{ type: "resource", resource }] })).isError;
    },
  };
}
