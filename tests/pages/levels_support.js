// What the tests of levels share.

/** The six sides of a box, as OBJ text that may be joined to more. */
export function box(min, max) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => min.map((low, i) => ((bits >> i) & 1 ? max[i] : low)));
  const sides = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
  const faces = sides.map((side) => `f ${side.map((corner) => corner - 8).join(" ")}\n`);
  return [...corners.map((at) => `v ${at.join(" ")}\n`), ...faces].join("");
}

/** Where the page's cut lies along its axis, or null while it is off. */
export async function cutHeight(page) {
  const position = page.getByLabel("Level", { exact: true }).locator("output");
  return (await position.isVisible()) ? Number((await position.textContent()).split("= ")[1]) : null;
}

/** The three corners of each triangle of a part of a page's geometry, in the world's coordinates. */
export function trianglesOf({ frame, level }, part) {
  const numbers = (text, Type) => new Type(Uint8Array.from(Buffer.from(text, "base64")).buffer);
  const [corners, indices] = [numbers(level.geometry.corners, Float32Array), numbers(part.indices, Uint32Array)];
  const corner = (index) => frame.min.map((low, axis) => corners[3 * index + axis] + (low + frame.max[axis]) / 2);
  return Array.from({ length: indices.length / 3 }, (_, i) => [...indices.subarray(3 * i, 3 * i + 3)].map(corner));
}
