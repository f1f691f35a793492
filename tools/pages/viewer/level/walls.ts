import type { BufferGeometry, Raycaster } from "three";

import { checkbox, slider } from "../../shared/controls";
import type { Stage } from "../stage";
import type { Cut } from "./cut";
import type { Model } from "./model";
import { type Hit, Surface } from "./surface";

/** The collision triangles in the scene, and their controls. */
export class Walls {
  readonly controls: HTMLElement[];
  private opacity = 1;
  /** No one plane takes the roofs off rooms at many heights, so ceilings are drawn only from below. */
  private throughCeilings = true;
  private readonly solid: Surface;
  private readonly ceilings: Surface;
  private readonly pieces: Surface;

  constructor(
    stage: Stage,
    cut: Cut,
    private readonly model: Model,
  ) {
    [this.solid, this.ceilings] = [new Surface(stage, cut.planes, "walls"), new Surface(stage, cut.planes, "ceilings")];
    this.pieces = new Surface(stage, cut.planes, "pieces");
    for (const { group } of this.surfaces) group.scale.copy(stage.mirror);
    const opacity = slider("Wall opacity", { min: 0, max: 1, step: 0.05, value: 1 }, (value) => {
      this.opacity = value;
      for (const surface of this.surfaces) surface.setOpacity(value);
      stage.redraw();
    });
    const through = checkbox("See through ceilings", this.throughCeilings, (checked) => {
      this.throughCeilings = checked;
      this.update();
      stage.redraw();
    });
    this.controls = [through, opacity.element];
  }

  get opaque(): boolean {
    return this.opacity === 1;
  }

  private get surfaces(): Surface[] {
    return [this.solid, this.ceilings, this.pieces];
  }

  update(): void {
    const { variant, shown } = this.model;
    const { ceilings } = variant.survey;
    const isCeiling = (part: number, at: number): boolean => this.throughCeilings && ceilings[part][at] === 1;
    const select = (wanted: boolean): BufferGeometry[] =>
      variant.geometry.empty ? [] : [variant.geometry.select(shown, "", (part, at) => isCeiling(part, at) === wanted)];
    this.solid.show(select(false));
    this.ceilings.show(select(true));
    this.updatePieces();
  }

  /** A piece is drawn from every side, even where it is a ceiling, since it has a switch of its own. */
  updatePieces(): void {
    const { variant, shown } = this.model;
    const pieces = [...shown.pieces].map((name) => variant.geometry.select(shown, name, () => true));
    this.pieces.show(pieces.filter(({ index }) => index?.count));
  }

  /** The first face on a ray that is drawn. */
  hit(ray: Raycaster): Hit | undefined {
    const hits = this.surfaces.flatMap((surface) => surface.hit(ray) ?? []);
    return hits.sort((a, b) => a.distance - b.distance).at(0);
  }

  /** Whether a drawn face lies within a distance along a ray. */
  blocks(ray: Raycaster, distance: number): boolean {
    return (this.hit(ray)?.distance ?? Infinity) < distance;
  }
}
