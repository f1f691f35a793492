// Which lines and comments go with what. The texts here end in a line end.

import { matchAt } from "./scalars";
import type { List, Span, Statement } from "./tree";

const comments = String.raw`(?:[ \t]*#[^\r\n]*(?:\r\n|\r(?!\n)|\n))*`;
const commentLines = new RegExp(comments, "y");
const blankLines = /(?:[ \t]*[\r\n])*/y;

/** After any byte-order mark. */
export function textStart(text: string): number {
  return text.startsWith("\ufeff") ? 1 : 0;
}

export function lineStart(text: string, at: number): number {
  let start = at;
  while (start > textStart(text) && !"\r\n".includes(text[start - 1])) --start;
  return start;
}

export function nextLine(text: string, at: number): number {
  return at + matchAt(/[^\r\n]*(?:\r\n?|\n)/y, text, at).length;
}

export function indentAt(text: string, at: number): string {
  return matchAt(/[ \t]*/y, text, lineStart(text, at));
}

export function afterBlankLines(text: string, at: number): number {
  return at + matchAt(blankLines, text, at).length;
}

/** Where the comments start that stand right above a line, from the line at `limit` on. */
function commentsAbove(text: string, limit: number, line: number): number {
  let start = limit;
  for (let at = limit; at < line; at = nextLine(text, at)) {
    if (matchAt(/[ \t]*#/y, text, at) === "") start = nextLine(text, at);
  }
  return Math.min(start, line);
}

/** A statement's lines, with the comments that touch them. One that touches two statements is the second's. */
export interface Block extends Span {
  statement: Statement;
  /** The end of the block before. */
  previous: number;
  /** The start of any comments above that blank lines set apart. Those that open the file are no block's. */
  lead: number;
}

export function blocksOf(text: string, statements: Statement[]): Block[] {
  const starts = statements.map((statement, i) => {
    const limit = i === 0 ? textStart(text) : nextLine(text, statements[i - 1].end);
    return commentsAbove(text, limit, lineStart(text, statement.start));
  });
  const ends = statements.map((statement, i) => {
    const below = nextLine(text, statement.end);
    return Math.min(below + matchAt(commentLines, text, below).length, starts[i + 1] ?? Infinity);
  });
  return statements.map((statement, i) => {
    const [previous, lead] = i === 0 ? [starts[0], starts[0]] : [ends[i - 1], afterBlankLines(text, ends[i - 1])];
    return { statement, previous, lead, start: starts[i], end: ends[i] };
  });
}

/** The lines of a list's item that has them to itself. */
export interface ItemLines extends Span {
  above: Span;
  /** The comment after it, with the spaces before that. */
  beside: Span;
}

export function itemLines(text: string, list: List, index: number): ItemLines | undefined {
  const slot = list.slots[index];
  const line = lineStart(text, slot.start);
  const last = slot.comma === undefined ? slot.end : slot.comma + 1;
  const isAlone = /^[ \t]*,?$/.test(text.slice(line, slot.start) + text.slice(slot.end, last));
  if (!isAlone || text.slice(line, slot.start).includes(",") || matchAt(/[ \t]*[#\r\n]/y, text, last) === "") return;
  const start = commentsAbove(text, nextLine(text, list.slots[index - 1]?.comma ?? list.start), line);
  const beside = { start: last, end: last + matchAt(/[^\r\n]*/y, text, last).length };
  return { start, end: nextLine(text, last), above: { start, end: line }, beside };
}
