// Bytes and their encodings: the parts of Buffer, TextEncoder and TextDecoder that scripts use.

/** @param {unknown} value @returns {Uint8Array | undefined} */
function bytesOf(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer || Array.isArray(value) ? new Uint8Array(value) : undefined;
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return bytes.toBase64();
}

/** @param {string} text in either alphabet */
function fromBase64(text) {
  return Uint8Array.fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
}

/** @param {Uint8Array} bytes */
function latin1(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return text;
}

/** @param {string} text */
function fromLatin1(text) {
  if (/[\u0100-\uffff]/.test(text)) throw new RangeError("the text has characters beyond Latin-1");
  return Uint8Array.from(text, (char) => char.charCodeAt(0));
}

class TextEncoder {
  encode(text = "") {
    return fromBase64(host("encode", { text }) ?? "");
  }
}

class TextDecoder {
  constructor(encoding = "utf-8") {
    if (!/^utf-?8$/i.test(encoding)) throw new RangeError(`TextDecoder reads only utf-8 here, and not ${encoding}`);
  }

  /** @param {unknown} bytes @returns {string} */
  decode(bytes) {
    return host("decode", { bytes: toBase64(bytesOf(bytes) ?? new Uint8Array()) });
  }
}

/** @param {string} name @returns {{read: (text: string) => Uint8Array, write: (bytes: Uint8Array) => string}} */
function encodingOf(name) {
  switch (name.toLowerCase()) {
    case "utf8": case "utf-8": return { read: (text) => new TextEncoder().encode(text), write: (bytes) => new TextDecoder().decode(bytes) };
    case "base64": return { read: fromBase64, write: toBase64 };
    case "hex": return { read: (text) => Uint8Array.fromHex(text), write: (bytes) => bytes.toHex() };
    case "latin1": case "binary": case "ascii": return { read: fromLatin1, write: latin1 };
  }
  throw new TypeError(`Buffer has utf8, base64, hex and latin1 here, and not ${name}`);
}

class Buffer extends Uint8Array {
  /** @param {any} value @param {any} [encoding] */
  static from(value, encoding = "utf8") {
    const bytes = typeof value === "string" ? encodingOf(encoding).read(value) : bytesOf(value);
    if (!bytes) throw new TypeError("Buffer.from takes text or bytes");
    return new Buffer(bytes);
  }

  /** @param {unknown} value */
  static isBuffer(value) {
    return value instanceof Buffer;
  }

  toString(encoding = "utf8") {
    return encodingOf(encoding).write(this);
  }
}
