// The script's side of tools/common/html_page.h.

export function pageData(): unknown {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/** Decodes base64. Numbers in it are little-endian. */
export function bytesOf(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}
