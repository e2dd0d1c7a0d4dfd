// An origin's local storage and small databases, in which applications keep sign-ins.

/** @typedef {{name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean}} SavedIndex */
/** @typedef {{name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: SavedIndex[], keys: any[], values: any[]}} SavedStore */
/** @typedef {{local?: Record<string, string>, databases?: {name: string, version: number, stores: SavedStore[]}[]}} SavedStorage */

/** A larger database is a cache, not a sign-in. */
const MOST_RECORDS = 500;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {unknown} value @returns {boolean} whether JSON keeps it as it is */
function isPlainData(value) {
  if (value === null || typeof value !== "object") return typeof value !== "bigint";
  return (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) && Object.values(value).every(isPlainData);
}

/** @param {IDBObjectStore} store @returns {Promise<SavedStore | null>} */
async function saveStore(store) {
  const indexes = [...store.indexNames].map((each) => store.index(each)).map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys(null, MOST_RECORDS + 1)), resultOf(store.getAll(null, MOST_RECORDS + 1))]);
  if (keys.length > MOST_RECORDS || !isPlainData([keys, values])) return null;
  return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values };
}

/** @returns {Promise<SavedStorage>} */
async function saveStorage() {
  /** @type {SavedStorage} */
  const saved = localStorage.length ? { local: { ...localStorage } } : {};
  for (const { name } of await indexedDB.databases?.() ?? []) {
    if (!name) continue;
    const db = await resultOf(indexedDB.open(name));
    const stores = await Promise.all([...db.objectStoreNames].map((store) => saveStore(db.transaction(store).objectStore(store))));
    db.close();
    // Half a database could confuse its application more than none.
    if (stores.every((store) => store !== null) && JSON.stringify(stores).length < 1e6) (saved.databases ??= []).push({ name, version: db.version, stores });
  }
  return saved;
}

/** @param {SavedStorage} saved */
async function restoreStorage({ local = {}, databases = [] }) {
  for (const [key, value] of Object.entries(local)) localStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name: storeName, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(storeName, { keyPath, autoIncrement });
        for (const each of indexes) store.createIndex(each.name, each.keyPath, each);
        values.forEach((value, i) => store.put(value, keyPath === null ? keys[i] : undefined));
      }
    };
    (await resultOf(opening)).close();
  }
}
