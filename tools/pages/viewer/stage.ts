import { Color, HemisphereLight, PerspectiveCamera, Raycaster, Scene, Vector3, WebGLRenderer } from "three";

/** In the level's own units and axes. */
export type Point = [number, number, number];

export interface Frame {
  min: Point;
  max: Point;
}

/** What a click may have meant. The nearest one is chosen. */
export interface Pick {
  distance: number;
  choose: () => void;
}

/** The scene, its camera and its clock. It draws only when something has changed. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  readonly renderer = new WebGLRenderer({ antialias: true });
  /** The length of the frame's diagonal. */
  readonly size: number;
  readonly pickers: ((ray: Raycaster) => Pick | null)[] = [];
  /** Called before each picture with the seconds since the one before. One that returns true wants another. */
  readonly animations: ((seconds: number) => boolean)[] = [];
  private readonly origin: Vector3;
  private due = false;
  private lastTime: number | null = null;

  constructor(host: HTMLElement, frame: Frame) {
    const [min, max] = [new Vector3(...frame.min), new Vector3(...frame.max)];
    this.origin = min.clone().lerp(max, 0.5);
    this.size = min.distanceTo(max) || 1;
    this.scene.background = new Color(0x14171c);
    this.scene.add(new HemisphereLight(0xffffff, 0x404050));
    this.camera.near = this.size / 2000;
    this.camera.far = this.size * 10;
    this.camera.position.set(0.5, 0.6, 0.7).multiplyScalar(this.size);
    this.camera.lookAt(0, 0, 0);
    this.renderer.setPixelRatio(devicePixelRatio);
    host.append(this.renderer.domElement);
    new ResizeObserver(() => {
      this.renderer.setSize(host.clientWidth, host.clientHeight);
      this.camera.aspect = host.clientWidth / Math.max(host.clientHeight, 1);
      this.camera.updateProjectionMatrix();
      this.redraw();
    }).observe(host);
  }

  /** The scene counts from the middle of the frame, so that floats serve far-off levels too. */
  place(point: Point): Vector3 {
    return new Vector3(...point).sub(this.origin);
  }

  redraw(): void {
    if (this.due) return;
    this.due = true;
    requestAnimationFrame((time) => {
      this.due = false;
      const seconds = this.lastTime === null ? 0 : (time - this.lastTime) / 1000;
      const moving = this.animations.map((animate) => animate(seconds)).includes(true);
      this.lastTime = moving ? time : null;
      this.renderer.render(this.scene, this.camera);
      if (moving) this.redraw();
    });
  }
}
