import "./level.css";

import { Raycaster, Sphere, Vector3 } from "three";

import { button, choice, setChoice } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { CameraControls } from "../camera";
import type { Layout } from "../layout";
import { type Extent, middleOf, type Point, type Stage } from "../stage";
import { isBoxed } from "./agent_cells";
import { freePointBeside } from "./beside";
import { Cells } from "./cells";
import { Cut } from "./cut";
import type { LevelData } from "./data";
import { describeLocation } from "./describe";
import { Inspector } from "./inspector";
import { locate } from "./locate";
import { Markers } from "./markers";
import { type Model, Variant } from "./model";
import { pointField } from "./point_field";
import type { Space } from "./space";
import { Switches } from "./switches";
import { Walls } from "./walls";

const piecesNote =
  "A switch hides only the piece's geometry. Free cells, components and Locate are those with all pieces present.";

/** The level on the page: its geometry, cells and markers. Replays and changes are drawn over it. */
export class LevelView {
  readonly inspector: Inspector;
  readonly agents: Switches;
  readonly pieces: Switches;
  readonly markers: Markers;
  private readonly sublevels: Switches;
  private readonly variants: Variant[];
  private readonly variantList: HTMLElement;
  private readonly model: Model;
  private readonly cut: Cut;
  private readonly walls: Walls;
  private readonly cells: Cells;

  /** `levels` has the level with each choice of variants. The page opens on the first. */
  constructor(
    levels: LevelData[],
    layout: Layout,
    private readonly stage: Stage,
    readonly camera: CameraControls,
  ) {
    this.variants = levels.map((level) => new Variant(level, stage.frame));
    const [variant] = this.variants;
    this.model = { variant, shown: { pieces: new Set(), sublevels: [], agents: [] } };

    const section = layout.section("Level");
    const { survey } = variant;
    const firstCut = survey.revealingCut();
    camera.setSubject(survey.outline(firstCut).map((point) => stage.place(point)));
    this.cut = new Cut(stage, section, firstCut);
    this.walls = new Walls(stage, this.cut, this.model);
    if (this.variants.some(({ geometry }) => !geometry.empty)) section.append(...this.walls.controls);
    this.markers = new Markers(stage, section, levels, this.model);

    const navigation = layout.section("Navigation");
    this.cells = new Cells(stage, navigation, this.model, this.cut, (extent, point) => this.frame(extent, point));
    this.inspector = new Inspector(stage, layout.stage, (point) => this.zoomTo(point));
    navigation.append(
      pointField("Locate", (point) => {
        this.inspect(this.space, point);
        if (this.isInFrame(point)) this.reveal(point);
      }),
    );
    // Cells fill the picture, so anything else under the pointer comes first.
    stage.pickers.push(
      (ray) => this.markers.pick(ray, this.inspector) ?? { distance: Infinity, choose: () => this.pickCell(ray) },
    );

    const names = [...new Set(levels.flatMap((level) => level.sublevels.map(({ name }) => name)))];
    const agents = levels[0].agents.map(({ name }) => name);
    [this.sublevels, this.agents] = [new Switches(names, names), new Switches(agents, agents.slice(0, 1))];
    const differing = names.filter((name) => !this.variants.every((one) => one.has(name)));
    const labels = this.variants.map((one) => differing.filter((name) => one.has(name)).join(", "));
    this.variantList = choice("Variant", labels, 0, (at) => this.showVariant(this.variants[at]));
    if (names.length > 1) {
      layout.section("Sublevels").append(...(levels.length > 1 ? [this.variantList] : []), this.sublevels.element);
    }
    if (agents.length > 1) layout.section("Agents").append(this.agents.element);
    const pieces = levels[0].pieces.map(({ name }) => name);
    this.pieces = new Switches(pieces, pieces);
    this.pieces.listeners.push(() => this.updatePieces());
    if (pieces.length > 0) {
      layout.section("Pieces").append(this.pieces.element, html("p", { class: "note" }, piecesNote));
    }
    for (const { listeners } of [this.sublevels, this.agents]) listeners.push(() => this.update());
    this.update();
  }

  /** Switches the named sublevels on and the others off, in the variant that has the most of them. */
  showSublevels(names: string[]): void {
    const count = (variant: Variant): number => names.filter((name) => variant.has(name)).length;
    this.showVariant(this.variants.reduce((best, one) => (count(one) > count(best) ? one : best), this.model.variant));
    this.sublevels.showOnly(names);
  }

  /** Brings a point nearer and into sight. The camera then orbits it. */
  zoomTo(point: Point): void {
    this.camera.focus(this.stage.place(point));
    if (this.isInFrame(point)) this.reveal(point);
  }

  /** Fits an extent and some of the level around it into the picture, and brings `point` into sight. */
  frame(extent: Extent, point = middleOf(extent)): void {
    const { stage } = this;
    const diagonal = stage.place(extent.min).distanceTo(stage.place(extent.max));
    const radius = Math.max(Math.min(diagonal, stage.size / 2), stage.size / 20);
    this.camera.frame(new Sphere(stage.place(middleOf(extent)), radius));
    this.reveal(point);
  }

  /** The space of the first agent that is switched on. */
  private get space(): Space {
    return this.model.variant.spaces[Math.max(this.model.shown.agents.indexOf(true), 0)];
  }

  private get shownPieces(): Set<string> {
    return new Set(this.pieces.names.filter((name) => this.pieces.isOn(name)));
  }

  private isInFrame(point: Point): boolean {
    const { min, max } = this.stage.frame;
    return point.every((value, axis) => min[axis] <= value && value <= max[axis]);
  }

  /** Moves the cut to a point if the cut has taken its surroundings away, or if a wall hides it from the camera. */
  private reveal(point: Point): void {
    const { voxelSize } = this.space.data;
    const eye = this.stage.camera.position;
    const sight = this.stage.place(point).sub(eye);
    const ray = new Raycaster(eye, sight.clone().normalize());
    if (this.cut.hides(point) || this.walls.blocks(ray, sight.length() - voxelSize)) this.cut.moveTo(point, voxelSize);
  }

  private showVariant(variant: Variant): void {
    if (variant === this.model.variant) return;
    this.model.variant = variant;
    setChoice(this.variantList, this.variants.indexOf(variant));
    this.inspector.close();
    this.update();
  }

  private update(): void {
    const { level } = this.model.variant;
    const names = level.sublevels.map(({ name }) => name);
    this.sublevels.offer(names);
    this.model.shown = {
      pieces: this.shownPieces,
      sublevels: names.map((name) => this.sublevels.isOn(name)),
      agents: level.agents.map(({ name }) => this.agents.isOn(name)),
    };
    this.walls.update();
    this.markers.update();
    this.cells.update();
  }

  private updatePieces(): void {
    this.model.shown.pieces = this.shownPieces;
    this.walls.updatePieces();
    this.markers.update("pieces");
  }

  /** `piece` is the one that a click was on. */
  private inspect(space: Space, point: Point, { blockedLayer = 0, asBox = false, piece = "" } = {}): void {
    const found = locate(this.model.variant, space, point, blockedLayer);
    const alone = (component: number): HTMLElement =>
      button("Show its component alone", () => {
        if (!this.agents.isOn(space.data.name)) this.agents.showOnly([space.data.name]);
        this.cells.showAlone(space, component);
      });
    const actions = found.state === "free" ? [html("div", { class: "row" }, alone(found.group.component))] : [];
    const description = describeLocation(found, space, point, asBox);
    if (piece) description.rows.unshift(["Piece", piece]);
    if (this.model.shown.pieces.size < this.pieces.names.length) {
      description.rows.push(["Pieces", "This answer is for all pieces present."]);
    }
    this.inspector.show(description, ...actions);
  }

  private pickCell(ray: Raycaster): void {
    const { stage, space } = this;
    const { distance, agent } = this.cells.cast(ray);
    const wall = this.walls.opaque || distance === Infinity ? this.walls.hit(ray) : undefined;
    if (wall && wall.distance + stage.size * 1e-6 < distance) {
      const at = ray.ray.at(wall.distance, new Vector3());
      const isFree = (point: Point): boolean => locate(this.model.variant, space, point).state === "free";
      const beside = freePointBeside(stage, this.walls, { at, normal: wall.normal }, space.data, isFree);
      const point = beside ?? stage.pointAt(at.addScaledVector(wall.normal, space.data.voxelSize / 100));
      this.inspect(space, point, { piece: wall.name });
    } else if (distance < Infinity) {
      const inside = stage.pointAt(ray.ray.at(distance + agent.space.data.voxelSize / 100, new Vector3()));
      const { style } = agent;
      const blockedLayer = style?.kind === "blocked" ? style.layer : 0;
      this.inspect(agent.space, inside, { blockedLayer, asBox: style !== null && isBoxed(style.kind) });
    } else {
      this.inspector.close();
    }
  }
}
