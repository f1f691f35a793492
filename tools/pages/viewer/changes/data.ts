// What `navquery diff` hands to `changes_page` in tools/navquery/view/view.cpp. All is in the world's units.

import type { Extent, Point } from "../stage";

export interface Blocker {
  file: string | null;
  node: string | null;
  piece?: string;
}

/** A connected piece of space that closed or opened. */
export interface Piece extends Extent {
  agent: string;
  voxels: number;
  blockers: Blocker[];
  /** Each box is its lowest x, y and z, and then its highest. */
  boxes: number[][];
}

/** Two free points that were joined and are not, or the reverse. */
export interface Connection {
  agent: string;
  from: Point;
  to: Point;
  blockers: Blocker[];
}

export interface ChangesData {
  old: string;
  new: string;
  closed: Piece[];
  opened: Piece[];
  lost: Connection[];
  gained: Connection[];
}

/** The kinds of change, in the order in which they are listed: the most serious first. */
export const kinds = {
  lost: { title: "Lost connection", colour: 0xffb52e, symbol: "╌" },
  gained: { title: "Gained connection", colour: 0x35e0ff, symbol: "━" },
  closed: { title: "Closed space", colour: 0xff4545, symbol: "■" },
  opened: { title: "Opened space", colour: 0x4fe06a, symbol: "■" },
};

export type Change = (Piece & { kind: "closed" | "opened" }) | (Connection & { kind: "lost" | "gained" });

export function changesOf(data: ChangesData): Change[] {
  return [
    ...(["lost", "gained"] as const).flatMap((kind) => data[kind].map((connection) => ({ ...connection, kind }))),
    ...(["closed", "opened"] as const).flatMap((kind) => data[kind].map((piece) => ({ ...piece, kind }))),
  ];
}
