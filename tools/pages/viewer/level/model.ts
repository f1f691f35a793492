import type { Frame } from "../stage";
import type { LevelData, Shown } from "./data";
import { Geometry } from "./geometry";
import { Space } from "./space";
import { Survey } from "./survey";

/** The level with one choice of variants loaded. */
export class Variant {
  readonly geometry: Geometry;
  /** One for each agent. */
  readonly spaces: Space[];
  private surveyed: Survey | undefined;

  constructor(
    readonly level: LevelData,
    readonly frame: Frame,
  ) {
    this.geometry = new Geometry(level.geometry);
    this.spaces = level.agents.map((agent) => new Space(agent));
  }

  get survey(): Survey {
    return (this.surveyed ??= new Survey(this.frame, this.geometry, this.spaces[0]));
  }

  has(sublevel: string): boolean {
    return this.level.sublevels.some(({ name }) => name === sublevel);
  }
}

/** What the parts of the level draw now. */
export interface Model {
  variant: Variant;
  shown: Shown;
}
