// The page of navbench paths.

import { html, table, type Child } from "../shared/dom";
import { linearAxis, logAxis } from "./axis";
import { distribution, type Quantity } from "./distribution";
import { colour, count, duration, failed, keyed, note, rounded, section } from "./parts";

interface Run {
  name: string;
  queries: number;
  found: number;
  statuses: Record<string, number>;
  not_found: number[];
  forced: number;
  keeps_clearance: boolean;
  violations: number | null;
  mean_expanded: number;
}

type Samples = Record<"microseconds" | "lengths" | "length_ratios", number[]>;

export interface PathsData {
  kind: "paths";
  title: string;
  report: { runs: Run[]; regressions: string[] | null };
  /** The samples of each run. */
  samples: Samples[];
  /** The line of each scenario in its file. */
  lines: number[];
}

const linesListed = 12;

function failures(run: Run, lines: number[]): Child {
  if (run.not_found.length === 0) return "none";
  const statuses = Object.entries(run.statuses).filter(([status]) => status !== "found");
  const listed = run.not_found.slice(0, linesListed).map((position) => String(lines[position - 1]));
  if (run.not_found.length > linesListed) listed.push("…");
  return html(
    "span",
    {},
    failed(statuses.map(([status, number]) => `${count(number)} ${status}`).join(", ")),
    html("div", { class: "note" }, `${listed.length > 1 ? "lines" : "line"} ${listed.join(", ")}`),
  );
}

function outcomes({ report, lines }: PathsData): HTMLElement {
  const violations = (number: number | null): Child => {
    if (number === null) return "not checked";
    return number > 0 ? failed(count(number)) : "none";
  };
  const rows = report.runs.map((run, i) => [
    keyed(colour(i), run.name),
    `${count(run.found)} of ${count(run.queries)}`,
    violations(run.violations),
    rounded(run.mean_expanded, 4),
    failures(run, lines),
  ]);
  const element = section("Outcomes", table(["", "found", "violations", "mean expanded", "failures"], rows));
  element.className = "outcomes";
  for (const run of report.runs) {
    if (run.forced > 0) element.append(note(`${run.name}: ${count(run.forced)} overridden by a forced filter.`));
    if (!run.keeps_clearance) element.append(note(`${run.name}: a bare ray keeps no clearance.`));
  }
  for (const line of report.regressions ?? []) element.append(html("p", {}, failed(`Regression: ${line}`)));
  return element;
}

export function pathsPage(data: PathsData): HTMLElement {
  const page = html("main", {}, html("h1", {}, `Paths of ${data.title}`), outcomes(data));
  const add = (title: string, about: string, key: keyof Samples, quantity: Quantity): void => {
    const series = data.report.runs
      .map(({ name }, i) => ({ name, fill: colour(i), values: data.samples[i][key].sort((a, b) => a - b) }))
      .filter(({ values }) => values.length > 0);
    if (series.length > 0) page.append(section(title, note(about), ...distribution(series, quantity)));
  };
  add("Time", "Of all queries, on a logarithmic axis.", "microseconds", { axis: logAxis, format: duration });
  add("Length", "Of the scenarios in which every run found a path.", "lengths", {
    axis: linearAxis,
    format: (value) => rounded(value, 4),
  });
  add("Length over reference", "Of found paths whose scenario has a reference length.", "length_ratios", {
    axis: linearAxis,
    format: (value) => value.toFixed(3),
  });
  return page;
}
