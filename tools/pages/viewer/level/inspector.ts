import { button } from "../../shared/controls";
import { html, table } from "../../shared/dom";
import type { CameraControls } from "../camera";
import { type Extent, type Point, pointText, type Stage } from "../stage";
import { extentOf } from "./boxes";
import type { LevelData } from "./data";
import { outlineOf, Outlines } from "./outlines";
import type { Space } from "./space";

export interface Description {
  title: string;
  /** Rows with an empty value are left out. */
  rows: [string, string | number][];
  extent: Extent;
}

/** `finest` is the layer to report for blocked space. `asBox` outlines the voxel's search box instead of its node. */
export function describeCell(level: LevelData, space: Space, point: Point, finest: number, asBox = false): Description {
  const { name, voxelSize, areas } = space.data;
  const voxel = point.map((value) => Math.floor(value / voxelSize));
  const found = space.locate(voxel, Math.max(finest, space.data.finestLayer));
  if (!found) {
    return { title: "Outside the volumes", rows: [["Point", pointText(point)]], extent: { min: point, max: point } };
  }
  const node = extentOf(found.node, voxelSize);
  const box = found.box && extentOf(found.box, voxelSize);
  const { group } = found;
  const rows: Description["rows"] = [
    ["Agent", name],
    ["Sublevels", space.sublevelsAt(voxel).map((at) => level.sublevels[at].name).join(", ")],
    ["Layer", found.layer],
    ["Address", found.address],
    ["Min", pointText(node.min)],
    ["Max", pointText(node.max)],
    ["Voxel", voxel.join()],
    ["Morton code", found.mortonCode],
    ["Box", box ? `${pointText(box.min)} to ${pointText(box.max)}` : ""],
    ["Region", group?.region ?? ""],
    ["Component", group?.component ?? ""],
    ["Area", group ? areas[group.area] : ""],
  ];
  return { title: `Cell: ${found.state}`, rows, extent: asBox && box ? box : node };
}

/** The card about what was picked, and its outline in the scene. */
export class Inspector {
  private readonly card = html("section", { id: "picked", "aria-label": "Picked", hidden: "" });
  private readonly outline: Outlines;

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    private readonly camera: CameraControls,
  ) {
    this.outline = new Outlines(stage, 0xffffff, 1, true);
    host.append(this.card);
  }

  show({ title, rows, extent }: Description): void {
    const middle = this.stage.place(extent.min).lerp(this.stage.place(extent.max), 0.5);
    const buttons = [button("Zoom to", () => this.camera.focus(middle)), button("Close", () => this.close())];
    const cells = rows.filter(([, value]) => value !== "").map(([name, value]) => [name, String(value)]);
    this.card.replaceChildren(html("div", { class: "row" }, html("strong", {}, title), ...buttons), table([], cells));
    this.card.hidden = false;
    this.outline.show(outlineOf(this.stage, extent));
    this.stage.redraw();
  }

  close(): void {
    this.card.hidden = true;
    this.outline.show([]);
    this.stage.redraw();
  }
}
