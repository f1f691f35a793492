// Takes the same files as libnav/core/text.cpp.

import { TomlError } from "./tree";

/** The bytes of a code unit, and whether the lowest comes first. */
function encodingOf(bytes: Uint8Array): [unit: number, littleEndian: boolean] {
  const startsWith = (...mark: number[]): boolean => mark.every((byte, i) => bytes[i] === byte);
  if (startsWith(0xff, 0xfe, 0, 0) || startsWith(0, 0, 0xfe, 0xff)) return [4, bytes[0] !== 0];
  if (startsWith(0xff, 0xfe) || startsWith(0xfe, 0xff)) return [2, bytes[0] === 0xff];
  // Unmarked UTF-16 shows in the zero that goes with each ASCII character.
  const [a, b, c, d] = [0, 1, 2, 3].map((i) => bytes[i] === 0);
  return bytes.length >= 4 && bytes.length % 2 === 0 && a === c && b === d && a !== b ? [2, b] : [1, true];
}

function decodeWide(bytes: Uint8Array, unit: number, littleEndian: boolean): string {
  try {
    if (unit === 2) return new TextDecoder(littleEndian ? "utf-16le" : "utf-16be", { fatal: true }).decode(bytes);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let text = "";
    for (let at = 4; at < bytes.length; at += 4) {
      const code = view.getUint32(at, littleEndian);
      if (code >= 0xd800 && code <= 0xdfff) throw new RangeError();
      text += String.fromCodePoint(code);
    }
    return text;
  } catch {
    throw new Error(`the UTF-${unit * 8} text is damaged or cut off`);
  }
}

/** Only the bytes from 0x80 to 0x9f differ from Latin-1. */
function fromWindows1252(latin1: string): string {
  const from0x80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  return latin1.replace(/[\x80-\x9f]/g, (byte) => from0x80.charAt(byte.charCodeAt(0) - 0x80));
}

/** Bytes that are not part of a UTF-8 sequence are read as Windows-1252. */
function decodeNarrow(bytes: Uint8Array): string {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const latin1 = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  const runs = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\x9f]/g;
  return latin1.replace(runs, (run, at: number) => {
    try {
      return decoder.decode(bytes.subarray(at, at + run.length));
    } catch {
      return fromWindows1252(run);
    }
  });
}

/** Keeps the byte-order mark of UTF-8, so that saving gives the same bytes. Throws on what is not text. */
export function decodeText(bytes: Uint8Array): string {
  const [unit, littleEndian] = encodingOf(bytes);
  const text = unit === 1 ? decodeNarrow(bytes) : decodeWide(bytes, unit, littleEndian);
  if (/^version \S+git-lfs/.test(text)) {
    throw new Error("this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
  }
  const zero = text.indexOf("\0");
  if (zero >= 0) throw new TomlError(text, zero, "there is a zero byte, so this is not text, or it is damaged");
  return text;
}
