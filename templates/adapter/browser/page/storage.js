// Reads and restores web storage, and keeps a visit's gestures out of it.

/** @returns {Object<string, string>} */
api.storage = () => {
  const kept = {};
  try {
    for (const [key, value] of Object.entries(localStorage)) kept["local:" + key] = value;
    for (const [key, value] of Object.entries(sessionStorage)) kept["session:" + key] = value;
  } catch {
    // Error pages and sandboxed documents have no storage.
  }
  return kept;
};

/** @param {string} origin @param {Object<string, string>} kept */
api.restore = (origin, kept) => {
  if (location.origin !== new URL(origin).origin || window !== top) return;
  for (const [key, value] of Object.entries(kept)) {
    (key.startsWith("session:") ? sessionStorage : localStorage).setItem(key.slice(key.indexOf(":") + 1), value);
  }
};

let forgetting = false;

/**
 * Apps remember filters, selections and open panels, and a later visit would then
 * show other data. From this call on, what is stored lasts only for this document.
 * A renewed login is still kept.
 */
function forget() {
  if (forgetting) return;
  forgetting = true;
  const { getItem, setItem, removeItem } = Storage.prototype;
  const lasts = /** @param {string} key */ (key) => /token|auth|jwt|oidc|credential|login|session/i.test(key);
  /** @type {Map<Storage, Map<string, ?string>>} */
  const passing = new Map();
  const of = /** @param {Storage} storage */ (storage) => passing.get(storage) ?? passing.set(storage, new Map()).get(storage);
  Storage.prototype.getItem = function (key) {
    return of(this).has(String(key)) ? of(this).get(String(key)) : getItem.call(this, key);
  };
  Storage.prototype.setItem = function (key, value) {
    lasts(key) ? setItem.call(this, key, value) : of(this).set(String(key), String(value));
  };
  Storage.prototype.removeItem = function (key) {
    lasts(key) ? removeItem.call(this, key) : of(this).set(String(key), null);
  };
  // Entries can be used as properties too.
  for (const name of ["localStorage", "sessionStorage"]) {
    try {
      const storage = globalThis[name];
      const value = new Proxy({}, {
        get: (_, key) => (key in Storage.prototype ? (storage[key]?.bind?.(storage) ?? storage[key]) : (storage.getItem(key) ?? undefined)),
        set: (_, key, text) => (storage.setItem(key, text), true),
        deleteProperty: (_, key) => (storage.removeItem(key), true),
        has: (_, key) => key in Storage.prototype || storage.getItem(key) !== null,
        ownKeys: () => Object.keys(storage),
        getOwnPropertyDescriptor: (_, key) => Object.getOwnPropertyDescriptor(storage, key),
      });
      Object.defineProperty(globalThis, name, { value });
    } catch {
      // There is no storage to keep anything in.
    }
  }
}
