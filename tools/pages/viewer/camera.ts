import { Box3, Object3D, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls";

import { button, choice } from "../shared/controls";
import { html } from "../shared/dom";
import type { Stage } from "./stage";

/** How far each key moves right, up and forward. Keys go by their places on the keyboard, whatever its layout. */
const moves = new Map<string, [number, number, number]>([
  ["KeyW", [0, 0, 1]],
  ["KeyS", [0, 0, -1]],
  ["KeyA", [-1, 0, 0]],
  ["KeyD", [1, 0, 0]],
  ["KeyE", [0, 1, 0]],
  ["KeyQ", [0, -1, 0]],
]);
/** A press that moves fewer pixels than this is a click. */
const clickTolerance = 4;

/** Orbits a target or flies, and turns clicks into picks. Dragging and pinching are left to `OrbitControls`. */
export class CameraControls {
  private readonly orbit: OrbitControls;
  /** The camera as it was after the last change. */
  private readonly last = new Object3D();
  private readonly held = new Set<string>();
  private subject: Vector3[] = [];
  /** The view follows the window's shape until the user moves the camera, which makes this null. */
  private fittedAspect: number | null = null;
  private flying = false;
  private hurried = false;

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
  ) {
    const { canvas } = stage;
    const mode = choice("Camera", ["Orbit", "Fly"], 0, (at) => {
      this.flying = at === 1;
      canvas.focus();
    });
    const hint = "Drag: turn · right-drag: pan · wheel: zoom · W A S D Q E: move · click: pick";
    const reset = button("Reset view", () => this.reset());
    host.append(html("div", { id: "camera" }, mode, reset, html("span", { class: "note" }, hint)));
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    this.orbit = new OrbitControls(stage.camera, canvas);
    this.orbit.screenSpacePanning = true;
    this.orbit.rotateSpeed = 0.55;
    [this.orbit.minDistance, this.orbit.maxDistance] = [stage.size * 1e-5, stage.size * 8];
    this.orbit.addEventListener("change", () => {
      // In flight a turn must leave the camera in place, so the target swings round it instead.
      const turned = this.flying && stage.camera.quaternion.angleTo(this.last.quaternion) > 1e-6;
      this.shift(turned ? this.last.position.clone().sub(stage.camera.position) : new Vector3());
    });
    this.followClicks(canvas);
    this.followKeys(canvas);
    stage.animations.push((seconds) => {
      if (this.fittedAspect !== null && this.fittedAspect !== stage.camera.aspect) this.reset();
      return this.fly(seconds);
    });
    this.reset();
  }

  /** Turns round this position of the scene from now on, and comes nearer. */
  focus(position: Vector3): void {
    this.lookAt(position, this.distance / 2);
  }

  /** Centres a sphere and makes it fill the picture. */
  frame({ center, radius }: Sphere): void {
    this.lookAt(center, Math.max(2.8 * radius, this.stage.size / 50));
  }

  /** Does as `frame` does, but never zooms out. */
  approach({ center, radius }: Sphere): void {
    this.frame(new Sphere(center, Math.min(radius, this.distance / 2.8)));
  }

  /** Sets the scene positions that the first view is to fit. With none it fits the frame. */
  setSubject(positions: Vector3[]): void {
    this.subject = positions;
    this.reset();
  }

  private get distance(): number {
    return this.stage.camera.position.distanceTo(this.orbit.target);
  }

  private reset(): void {
    const { camera, frame, size } = this.stage;
    const points = this.subject.length > 0 ? this.subject : [frame.min, frame.max].map((p) => this.stage.place(p));
    const box = new Box3().setFromPoints(points);
    const side = (turn: number): number => box.getSize(new Vector3()).getComponent((frame.up + turn) % 3);
    const middle = box.getCenter(new Vector3());
    // The longer side lies across the picture.
    const [yaw, pitch] = [side(2) >= side(1) ? 0.45 : Math.PI / 2 - 0.45, 0.8];
    const backward = new Vector3()
      .setComponent(frame.up, Math.sin(pitch))
      .setComponent((frame.up + 1) % 3, Math.cos(pitch) * Math.cos(yaw))
      .setComponent((frame.up + 2) % 3, Math.cos(pitch) * Math.sin(yaw));
    this.lookAt(middle, size, backward);
    const toCamera = camera.quaternion.clone().conjugate();
    const slope = 0.85 * Math.tan((camera.fov * Math.PI) / 360);
    const distance = points.reduce((least, point) => {
      const { x, y, z } = point.clone().sub(middle).applyQuaternion(toCamera);
      return Math.max(least, z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope);
    }, size / 20);
    this.lookAt(middle, distance);
    this.fittedAspect = camera.aspect;
  }

  /** `backward` is the direction from the target to the camera. */
  private lookAt(target: Vector3, distance: number, backward = this.alongCamera(0, 0, -1)): void {
    const { camera, size } = this.stage;
    this.fittedAspect = null;
    this.orbit.target.copy(target);
    camera.position.copy(target).addScaledVector(backward, distance);
    camera.lookAt(target);
    camera.near = Math.min(distance, size) / 500;
    camera.far = camera.position.length() + 2 * size;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.last.copy(camera);
    this.stage.redraw();
  }

  private alongCamera(right: number, up: number, forward: number): Vector3 {
    return new Vector3(right, up, -forward).applyQuaternion(this.stage.camera.quaternion);
  }

  /** Moves the camera and its target together. */
  private shift(offset: Vector3): void {
    this.lookAt(offset.add(this.orbit.target), this.distance);
  }

  private fly(seconds: number): boolean {
    const step = Math.min(seconds, 0.2) * this.distance * (this.hurried ? 0.8 : 0.2);
    for (const [key, [right, up, forward]] of moves) {
      if (!this.held.has(key)) continue;
      this.shift(this.alongCamera(right, 0, forward).addScaledVector(this.stage.camera.up, up).multiplyScalar(step));
    }
    return this.held.size > 0;
  }

  /** `OrbitControls` zooms a whole step for each wheel event, which races on a touchpad, so it is not given them. */
  private zoom(event: WheelEvent): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    if (this.flying) return this.shift(this.alongCamera(0, 0, (-pixels * this.distance) / 3000));
    const { target, minDistance, maxDistance } = this.orbit;
    this.lookAt(target, Math.min(Math.max(this.distance * Math.exp(pixels / 800), minDistance), maxDistance));
  }

  private followClicks(canvas: HTMLCanvasElement): void {
    let press: PointerEvent | undefined;
    const pick = (event: MouseEvent): void => {
      const moved = press ? Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) : 0;
      if (moved < clickTolerance) this.stage.pick(event)?.choose();
    };
    canvas.addEventListener("pointerdown", (event) => (press = event));
    canvas.addEventListener("click", pick);
    // `OrbitControls` cancels touches, so a tap is never followed by a click.
    canvas.addEventListener("pointerup", (event) => event.pointerType === "touch" && pick(event));
  }

  /** `OrbitControls` can pan by keys, but cannot move forward or keep moving while a key is held. */
  private followKeys(canvas: HTMLCanvasElement): void {
    canvas.addEventListener("keydown", (event) => {
      this.hurried = event.shiftKey;
      if (!moves.has(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
      this.held.add(event.code);
      this.stage.redraw();
    });
    canvas.addEventListener("keyup", (event) => {
      this.hurried = event.shiftKey;
      this.held.delete(event.code);
    });
    canvas.addEventListener("blur", () => this.held.clear());
  }
}
