import { Plane, Vector3 } from "three";

import { checkbox, choice, slider } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Stage } from "../stage";

const steps = 500;

/** The cutting plane, and its controls. */
export class Cut {
  /** The clipping planes of materials: one, or none while the cut is off. */
  readonly planes: Plane[] = [];
  readonly listeners: (() => void)[] = [];
  axis: number | null;
  /** Whether the cut keeps what lies above `at` rather than below. */
  flipped = false;
  private share: number;
  private readonly position = html("output");

  /** `share` is how far up the frame the cut starts, from 0 to 1, or null for no cut. */
  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    share: number | null,
  ) {
    this.axis = share === null ? null : stage.frame.up;
    const value = Math.round((share ?? 0.5) * steps);
    this.share = value / steps;
    const axes = choice("Cut across", ["nothing", "x", "y", "z"], (this.axis ?? -1) + 1, (at) => {
      this.axis = at === 0 ? null : at - 1;
      details.hidden = at === 0;
      this.update();
    });
    const place = slider("Cut at", { min: 0, max: steps, step: 1, value }, (step) => {
      this.share = step / steps;
      this.update();
    });
    const flip = checkbox("Keep the other side", false, (flipped) => {
      this.flipped = flipped;
      this.update();
    });
    const details = html("div", {}, place.element, html("div", { class: "field" }, this.position, flip));
    details.hidden = this.axis === null;
    host.append(axes, details);
    this.update();
  }

  /** The plane's position along its axis, in the level's units. */
  get at(): number {
    const { min, max } = this.stage.frame;
    const axis = this.axis ?? 0;
    return min[axis] + this.share * (max[axis] - min[axis]);
  }

  private update(): void {
    this.planes.length = 0;
    if (this.axis !== null) {
      const normal = new Vector3().setComponent(this.axis, this.flipped ? 1 : -1).multiply(this.stage.mirror);
      const plane = new Plane().setFromNormalAndCoplanarPoint(normal, this.stage.place([this.at, this.at, this.at]));
      // Faces in the plane itself would flicker.
      plane.constant -= this.stage.size * 1e-6;
      this.planes.push(plane);
      this.position.textContent = `${"xyz"[this.axis]} = ${Number(this.at.toFixed(2))}`;
    }
    for (const listener of this.listeners) listener();
    this.stage.redraw();
  }
}
