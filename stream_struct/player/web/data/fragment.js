/**
 * @file What a link carries after its `#`, which a browser never sends to a server.
 *
 * People and programs write `#text=...` and `#code=...&language=python`. Copy link writes `#v1=`
 * and then the same values as one JSON object, compressed with zlib and spelled in base64url.
 */

/**
 * @typedef {object} Shared
 * @property {string} [text] A paste.
 * @property {string} [name] The name of the file that the paste came from.
 * @property {string} [schema] The paste's JSON Schema, as text.
 * @property {string} [code] A parser.
 * @property {"python" | "javascript"} [language] The parser's. It is there whenever `code` is.
 */

const KEYS = ["text", "name", "schema", "code", "language"];
const LANGUAGES = ["python", "javascript"];
const MOST_MEBIBYTES = 4;
const MOST_BYTES = MOST_MEBIBYTES * 1024 * 1024;
// Browsers take more, but mail and chat programs cut a link that is much longer.
const MOST_CHARACTERS = 32_000;
// A decompressor unpacks all that it is given at once, and that can grow a thousand times.
const PIECE_BYTES = 1024;

/**
 * Return what a fragment holds, which may be nothing. Throw if it cannot be read.
 * @param {string} fragment As `location.hash` has it.
 * @returns {Promise<Shared>}
 */
export async function readFragment(fragment) {
  const { v1, ...values } = Object.fromEntries(new URLSearchParams(fragment.replace(/^#/, "")));
  if (Object.keys(values).some((key) => /^v\d+$/.test(key)))
    throw new Error("This link was made by a later release of stream_struct than this page.");
  return checkShared(v1 === undefined ? values : await unpack(v1));
}

/**
 * Return the fragment for a link, with its `#`, or `null` if that would be too long.
 * @param {Shared} shared
 */
export async function writeFragment(shared) {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > MOST_BYTES) return null;
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  if (bytes.length > (MOST_CHARACTERS * 3) / 4) return null;
  const base64 = btoa(String.fromCharCode(...bytes));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Return those of the values that have a meaning. Throw if one cannot be used.
 * @param {any} values
 * @returns {Shared}
 */
export function checkShared(values) {
  const known = KEYS.filter((key) => typeof values?.[key] === "string");
  const { language = "python", ...shared } = Object.fromEntries(known.map((k) => [k, values[k]]));
  if (!("code" in shared)) return shared;
  if (!LANGUAGES.includes(language))
    throw new Error(
      `The link's language cannot be ${language.slice(0, 60)}: use python or javascript.`,
    );
  return { ...shared, language };
}

/** @param {string} base64url */
async function unpack(base64url) {
  let size = 0;
  const limit = new TransformStream({
    transform(piece, stream) {
      size += piece.length;
      if (size > MOST_BYTES) stream.error();
      else stream.enqueue(piece);
    },
  });
  try {
    const packed = inPieces(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")));
    const json = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const values = await new Response(json).json();
    if (values?.constructor !== Object) throw new TypeError("not an object");
    return values;
  } catch {
    throw new Error(
      size > MOST_BYTES
        ? `This link unpacks to more than the limit of ${MOST_MEBIBYTES} MiB, so it is not opened.`
        : "This link is damaged, or was cut short on its way. Ask for it again.",
    );
  }
}

/** @param {string} binary One character for each byte. */
function inPieces(binary) {
  let start = 0;
  return new ReadableStream({
    pull(stream) {
      const piece = binary.slice(start, start + PIECE_BYTES);
      start += PIECE_BYTES;
      if (piece) stream.enqueue(Uint8Array.from(piece, (byte) => byte.charCodeAt(0)));
      else stream.close();
    },
  });
}
