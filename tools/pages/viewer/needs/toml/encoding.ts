// Decodes a file in any of the encodings that the programs take.

import { TomlError } from "./tree";

function encodingOf(bytes: Uint8Array): string {
  const head = Array.from(bytes.subarray(0, 4), (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  if (head === "ff fe 00 00" || head === "00 00 fe ff") return "utf-32";
  // UTF-16 without a byte-order mark shows in the zero byte that goes with each ASCII character.
  if (/^ff fe|^.. 00 .. 00/.test(head)) return "utf-16le";
  return /^fe ff|^00 .. 00/.test(head) ? "utf-16be" : "utf-8";
}

/** Returns nothing if the bytes are not in that encoding. */
function decode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    if (encoding !== "utf-32") {
      return new TextDecoder(encoding, { fatal: true, ignoreBOM: encoding === "utf-8" }).decode(bytes);
    }
    // TextDecoder has no UTF-32.
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let text = "";
    for (let at = 4; at < bytes.length; at += 4) text += String.fromCodePoint(view.getUint32(at, bytes[0] !== 0));
    return /\p{Surrogate}/u.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Keeps the byte-order mark of UTF-8, so that saving gives the same bytes. Throws if the bytes are not text. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  // Bytes that are not UTF-8 are read as Windows-1252. Without `stream`, Node.js 20 would read them as Latin-1.
  const text =
    encoding !== "utf-8"
      ? decode(bytes, encoding)
      : new TextDecoder("windows-1252")
          .decode(bytes, { stream: true })
          .replace(/\P{ASCII}+/gu, (run, at: number) => decode(bytes.subarray(at, at + run.length), encoding) ?? run);
  if (text === undefined) throw new Error(`the ${encoding.slice(0, 6).toUpperCase()} text is damaged or cut off`);
  if (/^version \S+git-lfs/.test(text)) {
    throw new Error("this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
  }
  const zero = text.indexOf("\0");
  if (zero >= 0) throw new TomlError(text, zero, "there is a zero byte, so this is not text, or it is damaged");
  return text;
}
