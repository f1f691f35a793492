import { Plane, Vector3 } from "three";

import { checkbox, choice, setChoice, type Slider, slider } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Point, Stage } from "../stage";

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
  private readonly axes: HTMLElement;
  private readonly place: Slider;
  private readonly details: HTMLElement;

  /** `share` is how far up the frame the cut starts, from 0 to 1, or null for no cut. */
  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    share: number | null,
  ) {
    this.axis = share === null ? null : stage.frame.up;
    this.share = share ?? 0.5;
    this.axes = choice("Cut across", ["nothing", "x", "y", "z"], 0, (at) => {
      this.axis = at === 0 ? null : at - 1;
      this.update();
    });
    this.place = slider("Cut at", { min: 0, max: steps, step: 1, value: 0 }, (step) => {
      this.share = step / steps;
      this.update();
    });
    const flip = checkbox("Keep the other side", false, (flipped) => {
      this.flipped = flipped;
      this.update();
    });
    this.details = html("div", {}, this.place.element, html("div", { class: "field" }, this.position, flip));
    host.append(this.axes, this.details);
    this.update();
  }

  /** The plane's position along its axis, in the level's units. */
  get at(): number {
    const { min, max } = this.stage.frame;
    const axis = this.axis ?? 0;
    return min[axis] + this.share * (max[axis] - min[axis]);
  }

  hides(point: Point): boolean {
    return this.planes.some((plane) => plane.distanceToPoint(this.stage.place(point)) < 0);
  }

  /** Moves the plane so that it keeps a point, with `margin` to spare. A cut that is off starts across the up axis. */
  moveTo(point: Point, margin: number): void {
    const { min, max, up } = this.stage.frame;
    const axis = (this.axis ??= up);
    const at = point[axis] + (this.flipped ? -margin : margin);
    this.share = Math.min(Math.max((at - min[axis]) / (max[axis] - min[axis] || 1), 0), 1);
    this.update();
  }

  private update(): void {
    setChoice(this.axes, (this.axis ?? -1) + 1);
    this.place.input.valueAsNumber = Math.round(this.share * steps);
    this.details.hidden = this.axis === null;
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
