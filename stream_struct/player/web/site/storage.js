/**
 * @file The visitor's pastes, kept in this browser so that Reload and Back find them again.
 *
 * They are in IndexedDB, since a paste may be much larger than `localStorage` allows.
 */

/**
 * @typedef {object} Paste What the visitor typed, pasted or dropped.
 * @property {string | Uint8Array | string[]} content Text, a file that is not text, or the
 *   recordings that were read from either.
 * @property {string} [name] The file's name.
 * @property {string} [schema] A JSON Schema, as text.
 */

/** @typedef {Paste & {place: string}} Draft What was last in the boxes, and over which paste. */

/** A later release that stores something else must raise this, and convert what it finds. */
const VERSION = 1;
const [DATABASE, PASTES, DRAFTS] = ["stream_struct pastes", "pastes", "drafts"];
const MOST_PASTES = 20;
// A request's header, URL or command, as a HAR file, a cassette or a terminal has it.
const SIGN_OF_A_KEY = /authorization|api[-_]?key|[?&]key=|\b(cookie|headers)["']?\s*[:,]|\bcurl /i;

/**
 * Whether a paste could hold a key, which must not be stored. Only Python can take keys out.
 * @param {Paste} paste
 */
export function mayHoldKeys({ content }) {
  return typeof content === "string" ? SIGN_OF_A_KEY.test(content) : !Array.isArray(content);
}

/** @param {() => void} onFailure Is told when the browser will not store something. */
export function createStorage(onFailure) {
  /** @type {Promise<IDBDatabase> | undefined} */
  let database;

  /**
   * Return the result of a request once it is safely stored, or `undefined` if it cannot be.
   * @template T
   * @param {string} name
   * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
   */
  async function use(name, ask) {
    try {
      database ??= openDatabase();
      const transaction = (await database).transaction(name, "readwrite");
      const request = ask(transaction.objectStore(name));
      transaction.commit(); // at once, since the page may be about to close
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = reject;
      });
      return request.result;
    } catch {
      onFailure();
      return undefined;
    }
  }

  return {
    /** @type {(id: string) => Promise<Paste | undefined>} */
    get: (id) => use(PASTES, (store) => store.get(id)),

    /**
     * @param {string} id A later paste's must sort after an earlier one's.
     * @param {Paste} paste
     */
    async put(id, paste) {
      await use(PASTES, (store) => store.put(paste, id));
      const ids = (await use(PASTES, (store) => store.getAllKeys())) ?? [];
      for (const old of ids.slice(0, -MOST_PASTES)) await use(PASTES, (store) => store.delete(old));
    },

    /** @type {() => Promise<Draft | undefined>} */
    getDraft: () => use(DRAFTS, (store) => store.get(location.pathname)),

    /** @param {Draft} draft */
    putDraft: (draft) => use(DRAFTS, (store) => store.put(draft, location.pathname)),

    clearDraft: () => use(DRAFTS, (store) => store.delete(location.pathname)),

    clear: () => Promise.all([PASTES, DRAFTS].map((name) => use(name, (store) => store.clear()))),
  };
}

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, VERSION);
    request.onupgradeneeded = () => {
      for (const name of [PASTES, DRAFTS]) request.result.createObjectStore(name);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
