import "./changes.css";

import { Color } from "three";

import { button, checkbox } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Layout } from "../layout";
import type { Description } from "../level/inspector";
import type { LevelView } from "../level/level";
import { count, symbol } from "../overlays/legend";
import { around, pointText, type Stage } from "../stage";
import { type Blocker, type Change, type ChangesData, changesOf, kinds } from "./data";
import { ChangesPicture } from "./picture";

function blockerText({ file, node, piece }: Blocker): string {
  const object = node && file ? `${node} in ${file}` : node || file || "unnamed geometry";
  return piece ? `${object} (the piece ${piece})` : object;
}

function describe(change: Change): Description {
  const { title } = kinds[change.kind];
  const rows = (...own: Description["rows"]): Description["rows"] => [
    ["Agent", change.agent],
    ...own,
    ["Objects", change.blockers.map(blockerText).join(", ")],
  ];
  if ("boxes" in change) {
    const { min, max, voxels } = change;
    const extent = { min, max };
    return { title, rows: rows(["Voxels", count(voxels)], ["Min", pointText(min)], ["Max", pointText(max)]), extent };
  }
  const { from, to } = change;
  return { title, rows: rows(["From", pointText(from)], ["To", pointText(to)]), extent: around(from, to) };
}

function entryOf(change: Change, withAgent: boolean, onClick: () => void): HTMLElement {
  const look = kinds[change.kind];
  const size = "voxels" in change ? `, ${count(change.voxels)} ${change.voxels === 1 ? "voxel" : "voxels"}` : "";
  const entry = button(`${look.title}${size}${withAgent ? ` (${change.agent})` : ""}`, onClick);
  entry.prepend(symbol(look.symbol, new Color(look.colour)));
  entry.append(html("span", { class: "note" }, change.blockers.slice(0, 2).map(blockerText).join(", ")));
  return entry;
}

/** What differs between two bakes: in colour in the scene, and as a list that zooms to each change. */
export function showChanges(data: ChangesData, stage: Stage, layout: Layout, level: LevelView): void {
  const section = layout.firstSection("Changes");
  const changes = changesOf(data);
  if (changes.length === 0) return section.append(html("p", {}, "No space or connection changed."));

  const picture = new ChangesPicture(stage);
  const hidden = new Set<string>();
  const redraw = (): void => {
    picture.show(changes.filter(({ kind, agent }) => !hidden.has(kind) && level.agents.isOn(agent)));
    changes.forEach(({ kind }, at) => (entries[at].hidden = hidden.has(kind)));
  };
  const zoomTo = (change: Change, entry: HTMLElement): void => {
    for (const other of entries) other.removeAttribute("aria-current");
    entry.setAttribute("aria-current", "true");
    if (!level.agents.isOn(change.agent)) level.agents.showOnly([change.agent]);
    const description = describe(change);
    level.frame(description.extent);
    level.inspector.show(description);
  };
  const entries: HTMLElement[] = changes.map((change, at) =>
    entryOf(change, level.agents.names.length > 1, () => zoomTo(change, entries[at])),
  );
  for (const [kind, look] of Object.entries(kinds)) {
    const total = changes.filter((change) => change.kind === kind).length;
    const key = checkbox(`${look.title}: ${count(total)}`, true, (checked) => {
      if (checked) hidden.delete(kind);
      else hidden.add(kind);
      redraw();
    });
    key.lastElementChild?.prepend(symbol(look.symbol, new Color(look.colour)));
    section.append(key);
  }
  const list = html("ol", { class: "changes", "aria-label": "List of changes" });
  for (const entry of entries) list.append(html("li", {}, entry));
  section.append(list);
  level.agents.showOnly([changes[0].agent]);
  level.agents.listeners.push(redraw);
  redraw();
}
