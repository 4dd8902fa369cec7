// Request interception does not see what is sent on a socket, so this runs first
// in every document and worker. Until a write is allowed, only a protocol's
// greetings and heartbeats get through.
(() => {
  const open = Symbol.for("mcp.write");
  const sent = Symbol.for("mcp.sent");
  const greeting = /^(\d{1,2}|[23]probe|40\{.*\}|ping|pong|\{"protocol":"json","version":\d\}\x1e)$/s;

  /** @param {unknown} data @returns {boolean} */
  const harmless = (data) => {
    if (typeof data !== "string") return false;
    if (greeting.test(data)) return true;
    try {
      return ["connection_init", "ping", "pong"].includes(JSON.parse(data).type);
    } catch {
      return false;
    }
  };

  for (const channel of [globalThis.WebSocket, globalThis.RTCDataChannel]) {
    if (!channel) continue;
    const send = channel.prototype.send;
    /** @param {unknown} data */
    channel.prototype.send = function (data) {
      if (harmless(data)) return send.call(this, data);
      globalThis[sent] = (globalThis[sent] ?? 0) + 1;
      if (globalThis[open]) send.call(this, data);
    };
  }
  // Pages fall back to what is guarded when these are missing.
  delete globalThis.WebSocketStream;
  delete globalThis.WebTransport;
})();
