// The File System Access pickers open windows that no protocol can answer. During an action they are
// replaced by a file input and a download, which upload and download steps know.

/** A picker that is asked for later than this after an action is a person's. */
const PICKER_GRACE_MS = 10000;

/** @param {File} file @returns {object} a handle whose content is downloaded whenever it has been written */
function fileHandle(file) {
  const createWritable = async ({ keepExistingData = false } = {}) => {
    let content = keepExistingData ? file : new Blob();
    let at = 0;
    const padded = (/** @type {number} */ size) => new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
    const write = async (/** @type {any} */ chunk) => {
      const { type, data, position = at, size } = typeof chunk?.type === "string" && !(chunk instanceof Blob) ? chunk : /** @type {any} */ ({ type: "write", data: chunk });
      const added = new Blob(type === "write" ? [data] : []);
      content = type === "truncate" ? padded(size) : new Blob([padded(position), added, content.slice(position + added.size)]);
      at = Math.min(position + added.size, content.size);
    };
    const close = async () => {
      file = new File([content], file.name);
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
    };
    return Object.assign(new WritableStream({ write, close }), {
      write, seek: (/** @type {number} */ position) => write({ type: "seek", position }), truncate: (/** @type {number} */ size) => write({ type: "truncate", size }),
    });
  };
  const granted = async () => "granted";
  return { kind: "file", name: file.name, getFile: async () => file, createWritable, queryPermission: granted, requestPermission: granted };
}

/** @param {{multiple?: boolean}} [options] @returns {Promise<object[]>} */
function pickByInput({ multiple = false } = {}) {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple });
    input.onchange = () => resolve([...input.files ?? []].map(fileHandle));
    input.click();
  });
}

/** @param {string} actionEvent the name of the event that announces an action */
function replacePickers(actionEvent) {
  let actedAt = -Infinity;
  apply(listen, window, [actionEvent, () => { actedAt = clock(); }]);
  const acting = () => clock() - actedAt < PICKER_GRACE_MS;
  wrap(window, "showOpenFilePicker", (native, self, args) => (acting() ? pickByInput(args[0]) : apply(native, self, args)));
  wrap(window, "showSaveFilePicker", (native, self, args) =>
    (acting() ? Promise.resolve(fileHandle(new File([], args[0]?.suggestedName ?? "download"))) : apply(native, self, args)));
}

/** @param {() => void} onRead is called whenever the page asks for the files of a drag */
function followDraggedFiles(onRead) {
  for (const name of ["files", "items"]) {
    const property = Object.getOwnPropertyDescriptor(DataTransfer.prototype, name) ?? {};
    wrap(property, "get", (native, self, args) => {
      onRead();
      return apply(native, self, args);
    });
    defineProperty(DataTransfer.prototype, name, property);
  }
}
