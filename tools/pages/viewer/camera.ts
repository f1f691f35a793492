import { Box3, type Sphere, Vector3 } from "three";

import { button, choice } from "../shared/controls";
import { html } from "../shared/dom";
import type { Stage } from "./stage";

/** Right, up and forward, by the key's place on the keyboard. */
const moves = new Map<string, [number, number, number]>([
  ["KeyW", [0, 0, 1]],
  ["KeyS", [0, 0, -1]],
  ["KeyA", [-1, 0, 0]],
  ["KeyD", [1, 0, 0]],
  ["KeyE", [0, 1, 0]],
  ["KeyQ", [0, -1, 0]],
]);
const steepest = Math.PI / 2 - 0.001;
/** A press that moves fewer pixels is a click. */
const clickSlack = 4;

/** Orbits a target or flies, and turns clicks into picks. */
export class CameraControls {
  private readonly target = new Vector3();
  private readonly held = new Set<string>();
  private subject: Vector3[] = [];
  /** Null once the user has moved the camera. Until then the view follows the window's shape. */
  private fittedAspect: number | null = null;
  private yaw = 0;
  private pitch = 0;
  private distance = 1;
  private flying = false;
  private hurried = false;

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
  ) {
    const mode = choice("Camera", ["Orbit", "Fly"], 0, (at) => {
      this.flying = at === 1;
      stage.renderer.domElement.focus();
    });
    const hint = "Drag: turn · right-drag: pan · wheel: zoom · W A S D Q E: move · click: pick";
    const reset = button("Reset view", () => this.reset());
    host.append(html("div", { id: "camera" }, mode, reset, html("span", { class: "note" }, hint)));
    this.followPointer(stage.renderer.domElement);
    this.followKeys(stage.renderer.domElement);
    stage.animations.push((seconds) => {
      if (this.fittedAspect !== null && this.fittedAspect !== stage.camera.aspect) this.reset();
      return this.fly(seconds);
    });
    this.reset();
  }

  /** Turns round this position of the scene from now on, and comes nearer. */
  focus(position: Vector3): void {
    this.target.copy(position);
    this.distance /= 2;
    this.update();
  }

  /** Comes near enough that a ball of the scene fills the picture, but goes no further off. */
  frame({ center, radius }: Sphere): void {
    this.target.copy(center);
    this.distance = Math.min(this.distance, Math.max(2.8 * radius, this.stage.size / 50));
    this.update();
  }

  /** Positions in the scene, which the first view is to fit. With none it fits the frame. */
  setSubject(positions: Vector3[]): void {
    this.subject = positions;
    this.reset();
  }

  private reset(): void {
    const { camera, frame, size } = this.stage;
    const points = this.subject.length > 0 ? this.subject : [frame.min, frame.max].map((p) => this.stage.place(p));
    const box = new Box3().setFromPoints(points);
    const side = (turn: number): number => box.getSize(new Vector3()).getComponent((frame.up + turn) % 3);
    box.getCenter(this.target);
    // The longer side lies across the picture.
    this.yaw = side(2) >= side(1) ? 0.45 : Math.PI / 2 - 0.45;
    this.pitch = 0.8;
    this.update();
    const toCamera = camera.quaternion.clone().conjugate();
    const slope = 0.85 * Math.tan((camera.fov * Math.PI) / 360);
    this.distance = points.reduce((least, point) => {
      const { x, y, z } = point.clone().sub(this.target).applyQuaternion(toCamera);
      return Math.max(least, z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope);
    }, size / 20);
    this.update();
    this.fittedAspect = camera.aspect;
  }

  /** From the target towards the camera. */
  private backward(): Vector3 {
    const { up } = this.stage.frame;
    return new Vector3()
      .setComponent(up, Math.sin(this.pitch))
      .setComponent((up + 1) % 3, Math.cos(this.pitch) * Math.cos(this.yaw))
      .setComponent((up + 2) % 3, Math.cos(this.pitch) * Math.sin(this.yaw));
  }

  private update(): void {
    const { camera, size } = this.stage;
    this.fittedAspect = null;
    camera.position.copy(this.target).addScaledVector(this.backward(), this.distance);
    camera.lookAt(this.target);
    camera.near = Math.min(this.distance, size) / 500;
    camera.far = camera.position.length() + 2 * size;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.stage.redraw();
  }

  /** By the camera's own axes. */
  private move(right: number, up: number, forward: number): void {
    this.target.add(new Vector3(right, up, -forward).applyQuaternion(this.stage.camera.quaternion));
    this.update();
  }

  private turn(right: number, down: number): void {
    this.yaw -= right * 0.005;
    this.pitch = Math.min(Math.max(this.pitch + down * 0.005, -steepest), steepest);
    if (this.flying) this.target.copy(this.stage.camera.position).addScaledVector(this.backward(), -this.distance);
    this.update();
  }

  private fly(seconds: number): boolean {
    const step = Math.min(seconds, 0.2) * this.distance * (this.hurried ? 0.8 : 0.2);
    for (const [key, [right, up, forward]] of moves) {
      if (!this.held.has(key)) continue;
      this.target.addScaledVector(this.stage.camera.up, up * step);
      this.move(right * step, 0, forward * step);
    }
    return this.held.size > 0;
  }

  private zoom(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    if (this.flying) return this.move(0, 0, (-pixels * this.distance) / 3000);
    const { size } = this.stage;
    this.distance = Math.min(Math.max(this.distance * Math.exp(pixels / 800), size * 1e-5), size * 8);
    this.update();
  }

  private followPointer(canvas: HTMLCanvasElement): void {
    let last: PointerEvent | null = null;
    let travelled = 0;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      [last, travelled] = [event, 0];
    });
    canvas.addEventListener("pointermove", (event) => {
      if (last?.pointerId !== event.pointerId) return;
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const perPixel = (0.83 * this.distance) / canvas.clientHeight;
      last = event;
      travelled += Math.hypot(right, down);
      if (event.buttons === 1 && !event.shiftKey) this.turn(right, down);
      else this.move(-right * perPixel, down * perPixel, 0);
    });
    canvas.addEventListener("lostpointercapture", () => (last = null));
    canvas.addEventListener("click", (event) => {
      if (travelled < clickSlack) this.stage.pick(event)?.choose();
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
  }

  private followKeys(canvas: HTMLCanvasElement): void {
    canvas.tabIndex = 0;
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
