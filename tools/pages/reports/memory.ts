// The page of navmem.

import { button } from "../shared/controls";
import { html, table } from "../shared/dom";
import { barRows, sizeOf, type Bar } from "./bars";
import { bytes, colour, count, failed, keyed, note, section } from "./parts";

interface Use {
  file_bytes: number;
  resident_bytes: number;
  structures: { name: string; count: number; resident_bytes: number }[];
}

interface Budget {
  bytes: number;
  exceeded: boolean;
  over: unknown[];
}

interface Change {
  kind: string;
  name: string | null;
  agent: string | null;
  before_bytes: number | null;
  resident_bytes: number | null;
  growth_bytes: number;
  exceeded: boolean;
}

interface Report {
  total: Use & { collision: { triangles: number; resident_bytes: number } };
  chunks: (Use & { sublevel: string; agent: string })[];
  shared: (Use & { agent: string })[];
  load_sets: (Use & { name: string })[];
  has_variants: boolean;
  budget?: Budget;
  chunk_budget?: Budget;
  set_budget?: Budget;
  compare?: { growth_bytes: number; exceeded: boolean; changes: Change[] };
}

export interface MemoryData {
  kind: "memory";
  title: string;
  report: Report;
  /** The value of `--max-growth`, as it was given. */
  max_growth: string | null;
}

const colouredStructures = 8;
const otherFill = "#6b7483";
const rowsAtFirst = 25;

/** Makes bars in which each structure has the same place and colour throughout the page. */
class Stacker {
  readonly structures: Use["structures"];

  constructor(private readonly total: Use) {
    this.structures = total.structures.filter((each) => each.resident_bytes > 0);
    this.structures.sort((a, b) => b.resident_bytes - a.resident_bytes);
  }

  fill(rank: number): string {
    return rank < colouredStructures ? colour(rank) : otherFill;
  }

  share(value: number): string {
    return `${((100 * value) / this.total.resident_bytes).toFixed(1)}%`;
  }

  bar(name: string, use: Use): Bar {
    const rank = (structure: string): number => this.structures.findIndex((each) => each.name === structure);
    const pieces = use.structures
      .filter((each) => each.resident_bytes > 0)
      .sort((a, b) => rank(a.name) - rank(b.name))
      .map((each) => ({ name: each.name, bytes: each.resident_bytes, fill: this.fill(Math.max(0, rank(each.name))) }));
    return { name, pieces, remark: this.share(use.resident_bytes) };
  }

  legend(): HTMLElement {
    const keys = this.structures.slice(0, colouredStructures).map((each, rank) => keyed(colour(rank), each.name));
    if (this.structures.length > colouredStructures) keys.push(keyed(otherFill, "others"));
    return html("div", { class: "legend" }, ...keys);
  }
}

function tile(label: string, value: string, over = false): HTMLElement {
  return html("div", { class: over ? "tile over" : "tile" }, html("span", {}, label), html("b", {}, value));
}

function growthText(growth: number): string {
  return (growth < 0 ? "-" : "+") + bytes(Math.abs(growth));
}

function headline({ report, max_growth: limit }: MemoryData): HTMLElement {
  const tiles = [tile("Resident", bytes(report.total.resident_bytes)), tile("On disk", bytes(report.total.file_bytes))];
  const judge = (label: string, budget: Budget | undefined, verdict: (over: number) => string): void => {
    if (!budget) return;
    const text = budget.exceeded ? verdict(budget.over.length) : "Within";
    tiles.push(tile(`${label} of ${bytes(budget.bytes)}`, text, budget.exceeded));
  };
  judge("Budget", report.budget, () => "Over");
  judge("Chunk budget", report.chunk_budget, (over) => `${count(over)} of ${count(report.chunks.length)} over`);
  judge("Load set budget", report.set_budget, (over) => `${count(over)} of ${count(report.load_sets.length)} over`);
  const { compare } = report;
  if (compare) tiles.push(tile("Growth", growthText(compare.growth_bytes)));
  if (compare && limit !== null) {
    tiles.push(tile(`Growth limit of ${limit}`, compare.exceeded ? "Over" : "Within", compare.exceeded));
  }
  return html("div", { class: "tiles" }, ...tiles);
}

/** Lists the largest first. A long list starts with its top rows and those over the budget, and can be searched. */
function ranking(bars: Bar[], budget?: Budget): HTMLElement {
  bars.sort((a, b) => sizeOf(b) - sizeOf(a));
  const rows = barRows(bars, budget?.bytes);
  if (rows.length <= rowsAtFirst) return html("div", {}, ...rows);
  let shown = Math.max(rowsAtFirst, budget?.over.length ?? 0);
  const search = html("input", { type: "text", placeholder: "Find by name", "aria-label": "Find by name" });
  const all = button(`Show all ${count(rows.length)}`, () => {
    shown = rows.length;
    update();
  });
  const update = (): void => {
    const word = search.value.trim().toLowerCase();
    rows.forEach((row, i) => (row.hidden = word ? !bars[i].name.toLowerCase().includes(word) : i >= shown));
    all.hidden = word !== "" || shown >= rows.length;
  };
  search.addEventListener("input", update);
  update();
  return html("div", {}, html("div", { class: "row" }, search, all), ...rows);
}

function structureRows(stacker: Stacker): HTMLElement[] {
  return barRows(
    stacker.structures.map(({ name, count: number, resident_bytes: size }, rank) => ({
      name: number > 0 ? `${name} (${count(number)})` : name,
      pieces: [{ name, bytes: size, fill: stacker.fill(rank) }],
      remark: stacker.share(size),
    })),
  );
}

function growthTable(changes: Change[]): HTMLElement {
  const size = (value: number | null): string => (value === null ? "-" : bytes(value));
  const rows = changes.map((change) => {
    const name = [change.kind.replace("_", " "), change.name, change.agent && `(${change.agent})`].join(" ");
    const growth = growthText(change.growth_bytes);
    const verdict = change.exceeded ? failed(`${growth}, too much`) : growth;
    return [name, size(change.before_bytes), size(change.resident_bytes), verdict];
  });
  return table(["", "before", "now", "growth"], rows);
}

export function memoryPage(data: MemoryData): HTMLElement {
  const { title, report } = data;
  const stacker = new Stacker(report.total);
  const of = (name: string, agent: string): string => (report.shared.length > 1 ? `${name} (${agent})` : name);
  const chunks = report.chunks.map((chunk) => stacker.bar(of(chunk.sublevel, chunk.agent), chunk));
  const sets = report.load_sets.map((set) => stacker.bar(set.name, set));
  const shared = report.shared.map((part) => stacker.bar(of("shared", part.agent), part));

  const total = section("Total", ...barRows([stacker.bar("resident", report.total)], report.budget?.bytes));
  if (report.has_variants) total.append(note("It counts every variant, though they cannot all be loaded together."));
  const { triangles, resident_bytes: size } = report.total.collision;
  if (triangles > 0) {
    total.append(note(`Not counted: ${count(triangles)} collision triangles, up to ${bytes(size)} read on demand.`));
  }
  const legend = stacker.legend();
  if (report.budget ?? report.chunk_budget ?? report.set_budget) {
    legend.append(html("span", { class: "marker" }, "budget"));
  }
  return html(
    "main",
    {},
    html("h1", {}, `Memory of ${title}`),
    headline(data),
    legend,
    total,
    ...(sets.length > 0 ? [section("By load set", ranking(sets, report.set_budget))] : []),
    section("By sublevel", ranking(chunks, report.chunk_budget)),
    section("Shared", note("Space where sublevels meet, and the world's own tables."), ranking(shared)),
    section("By structure", ...structureRows(stacker)),
    ...(report.compare ? [section("Growth", growthTable(report.compare.changes))] : []),
  );
}
