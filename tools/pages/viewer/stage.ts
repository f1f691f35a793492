import { Color, HemisphereLight, PerspectiveCamera, Raycaster, Scene, Vector2, Vector3, WebGLRenderer } from "three";

import { html } from "../shared/dom";

/** A position in the level's own units and axes. */
export type Point = [number, number, number];

/** Writes a point as the programs' flags take it, rounded to hide floating-point noise. */
export function pointText(point: Point): string {
  return point.map((value) => Number(Math.abs(value) < 1000 ? value.toPrecision(7) : value.toFixed(4))).join();
}

export interface Extent {
  min: Point;
  max: Point;
}

/** The least extent that holds the points. */
export function around(...points: Point[]): Extent {
  const corner = (pick: typeof Math.min): Point => [0, 1, 2].map((i) => pick(...points.map((p) => p[i]))) as Point;
  return { min: corner(Math.min), max: corner(Math.max) };
}

export function middleOf({ min, max }: Extent): Point {
  return min.map((low, axis) => (low + max[axis]) / 2) as Point;
}

export interface Frame extends Extent {
  /** The axis that points up: 0, 1 or 2. */
  up: number;
  leftHanded: boolean;
}

/** What a click may have meant. The nearest one is chosen. */
export interface Pick {
  distance: number;
  choose: () => void;
}

function drawsInSoftware(context: WebGLRenderingContext): boolean {
  const name = context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER;
  return /swiftshader|llvmpipe|softpipe|software|basic render/i.test(String(context.getParameter(name)));
}

/** The scene, its camera and its clock. It draws only when something has changed. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(45);
  readonly canvas = html("canvas");
  /** The length of the frame's diagonal. */
  readonly size: number;
  /** Scales the level's axes to the scene's. One factor is -1 for a left-handed level. */
  readonly mirror = new Vector3(1, 1, 1);
  readonly pickers: ((ray: Raycaster) => Pick | null)[] = [];
  /** Each is called before a frame with the seconds since the last one, and returns true to ask for another frame. */
  readonly animations: ((seconds: number) => boolean)[] = [];
  /** Whether the browser draws without a graphics card, as in a virtual machine. */
  readonly inSoftware: boolean;
  /** This is null in a browser without WebGL, where all but the picture still works. */
  private readonly renderer: WebGLRenderer | null;
  private readonly origin: Vector3;
  private due = false;
  private lastTime: number | null = null;

  constructor(
    host: HTMLElement,
    readonly frame: Frame,
  ) {
    const [min, max] = [new Vector3(...frame.min), new Vector3(...frame.max)];
    this.origin = min.clone().lerp(max, 0.5);
    this.size = min.distanceTo(max) || 1;
    if (frame.leftHanded) this.mirror.setComponent((frame.up + 2) % 3, -1);
    this.camera.up.set(0, 0, 0).setComponent(frame.up, 1);
    const light = new HemisphereLight(0xffffff, 0x404050);
    light.position.copy(this.camera.up);
    this.scene.add(light);
    this.scene.background = new Color(0x14171c);
    this.renderer = this.startRenderer(host);
    this.inSoftware = this.renderer !== null && drawsInSoftware(this.renderer.getContext());
    new ResizeObserver(() => {
      this.renderer?.setSize(host.clientWidth, host.clientHeight);
      this.camera.aspect = host.clientWidth / Math.max(host.clientHeight, 1);
      this.camera.updateProjectionMatrix();
      this.redraw();
    }).observe(host);
  }

  /** Converts a point to scene coordinates, whose origin is the frame's middle so that floats suit far-off levels. */
  place(point: Point): Vector3 {
    return new Vector3(...point).sub(this.origin).multiply(this.mirror);
  }

  /** The reverse of `place`. */
  pointAt(position: Vector3): Point {
    const { x, y, z } = position.clone().multiply(this.mirror).add(this.origin);
    return [x, y, z];
  }

  /** What the pointer is on. */
  pick(event: MouseEvent): Pick | null {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const at = new Vector2((2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / height);
    const ray = new Raycaster();
    ray.setFromCamera(at, this.camera);
    const picks = this.pickers.flatMap((picker) => picker(ray) ?? []);
    return picks.sort((a, b) => a.distance - b.distance).at(0) ?? null;
  }

  redraw(): void {
    if (this.due) return;
    this.due = true;
    requestAnimationFrame((time) => {
      this.due = false;
      const seconds = this.lastTime === null ? 0 : (time - this.lastTime) / 1000;
      const moving = this.animations.map((animate) => animate(seconds)).includes(true);
      this.lastTime = moving ? time : null;
      this.renderer?.render(this.scene, this.camera);
      if (moving) this.redraw();
    });
  }

  /** Puts the canvas into `host`, with a message over it whenever the browser cannot draw. */
  private startRenderer(host: HTMLElement): WebGLRenderer | null {
    const { canvas } = this;
    const message = html("p", { id: "no-picture", role: "alert" });
    host.append(canvas, message);
    const context = canvas.getContext("webgl", { antialias: true, alpha: false });
    if (!context) {
      message.textContent =
        "There is no picture, because this browser has no WebGL. Turn on its graphics acceleration, or use another " +
        "browser. Locate, the lists and the needs editor work without it.";
      return null;
    }
    const renderer = new WebGLRenderer({ canvas, context });
    renderer.localClippingEnabled = true;
    renderer.setPixelRatio(devicePixelRatio);
    canvas.addEventListener("webglcontextlost", () => {
      message.textContent = "The browser took WebGL away from this page. If the picture does not return, reload it.";
    });
    canvas.addEventListener("webglcontextrestored", () => {
      message.textContent = "";
      this.redraw();
    });
    return renderer;
  }
}
