// Finds the lines and comments that belong to a statement or a list item. Every text here must end in a line end.

import type { List, Span, Statement } from "./tree";

const commentLines = /(?:[ \t]*#[^\r\n]*(?:\r\n|\r(?!\n)|\n))*/y;
const blankLines = /(?:[ \t]*[\r\n])*/y;

/** Returns what a sticky pattern matches at an offset, or an empty string. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** Returns the offset of the comma that follows a list item, if there is one. */
export function commaAfter(text: string, item: Span | undefined): number | undefined {
  const gap = item && matchAt(/(?:\s|#[^\r\n]*[\r\n])*,/y, text, item.end);
  return gap ? item.end + gap.length - 1 : undefined;
}

/** Returns the offset after any byte-order mark. */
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

/** Returns the start of the comments directly above a line, looking no further back than `limit`. */
function commentsAbove(text: string, limit: number, line: number): number {
  let start = limit;
  for (let at = limit; at < line; at = nextLine(text, at)) {
    if (matchAt(/[ \t]*#/y, text, at) === "") start = nextLine(text, at);
  }
  return Math.min(start, line);
}

/** A statement's lines, with the comments that touch them. A comment between two belongs to the second. */
export interface Block extends Span {
  statement: Statement;
  /** The end of the block before. */
  previous: number;
  /** The start of any comments above that blank lines set apart. Those that open the file belong to no block. */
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

/** The lines of a list item that shares them with no other item. */
export interface ItemLines extends Span {
  above: Span;
  /** The comment after the item, with the spaces before it. */
  beside: Span;
}

export function itemLines(text: string, list: List, index: number): ItemLines | undefined {
  const item = list.items[index];
  const line = lineStart(text, item.start);
  const last = (commaAfter(text, item) ?? item.end - 1) + 1;
  const isAlone = /^[ \t]*,?$/.test(text.slice(line, item.start) + text.slice(item.end, last));
  if (!isAlone || text.slice(line, item.start).includes(",") || matchAt(/[ \t]*[#\r\n]/y, text, last) === "") return;
  const start = commentsAbove(text, nextLine(text, commaAfter(text, list.items[index - 1]) ?? list.start), line);
  const beside = { start: last, end: last + matchAt(/[^\r\n]*/y, text, last).length };
  return { start, end: nextLine(text, last), above: { start, end: line }, beside };
}
