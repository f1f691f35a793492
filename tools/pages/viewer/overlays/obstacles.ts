// Obstacles in their true shapes, as tools/common/world/obstacle_json.cpp writes them.

import { BufferGeometry, Color, DoubleSide, EdgesGeometry, Euler, Group, LineBasicMaterial } from "three";
import { LineSegments, Mesh, MeshLambertMaterial, Quaternion, Vector3 } from "three";

import { middleOf, type Point, type Stage } from "../stage";
import { edgesOf } from "./boxes";
import { Ribbons } from "./ribbons";

export type Obstacle = Partial<{
  min: Point;
  max: Point;
  centre: Point;
  radius: number;
  voxel: Point;
  from: Point;
  to: Point;
  mesh: string;
  translate: Point;
  /** Degrees about x, then y, then z; or a quaternion. */
  rotate: number[];
  scale: Point;
}>;

export interface MeshData {
  name: string;
  /** Three for each triangle. */
  corners: Point[];
}

export const obstacleColour = new Color(0xff6a4d);

export function pointOf({ x, y, z }: Vector3): Point {
  return [x, y, z];
}

export function turnOf({ rotate = [0, 0, 0] }: Obstacle): Quaternion {
  if (rotate.length === 4) return new Quaternion().fromArray(rotate).normalize();
  const [x, y, z] = rotate.map((degrees) => (degrees * Math.PI) / 180);
  // three.js names the order by its matrices, of which the last applies first.
  return new Quaternion().setFromEuler(new Euler(x, y, z, "ZYX"));
}

/** The middle of an obstacle, or a mesh's origin. */
export function placeOf({ min, max, centre, voxel, from, to, translate }: Obstacle): Point {
  if (min && max) return middleOf({ min, max });
  if (from && to) return middleOf({ min: from, max: to });
  return centre ?? voxel ?? translate ?? [0, 0, 0];
}

export function shapeInWords({ min, centre, from, mesh, rotate }: Obstacle): string {
  if (mesh !== undefined) return `mesh ${mesh}`;
  return min ? (rotate ? "turned box" : "box") : centre ? "sphere" : from ? "capsule" : "voxel";
}

/** A line that starts at `centre + first`, and goes round towards `centre + second`. */
function arcOf(centre: Vector3, first: Vector3, second: Vector3, turns: number): Vector3[] {
  const angles = Array.from({ length: 32 * turns + 1 }, (_, i) => (i * Math.PI) / 16);
  return angles.map((to) => centre.clone().addScaledVector(first, Math.cos(to)).addScaledVector(second, Math.sin(to)));
}

/** A ring round each end, and two loops from end to end. A sphere is a capsule whose ends are the same. */
function capsuleLines(from: Vector3, to: Vector3, radius: number): Vector3[][] {
  const along = from.equals(to) ? new Vector3(0, 1, 0) : to.clone().sub(from).normalize();
  const side = along.clone().cross(Math.abs(along.x) < 0.5 ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0));
  const up = along.clone().cross(side.setLength(radius));
  along.multiplyScalar(radius);
  const loops = [side, up].map((out) => [
    ...arcOf(to, out, along, 0.5),
    ...arcOf(from, out.clone().negate(), along.clone().negate(), 0.5),
    to.clone().add(out),
  ]);
  return [arcOf(from, side, up, 1), arcOf(to, side, up, 1), ...loops];
}

/** The lines that draw any shape but a mesh, in the level's coordinates. */
function linesOf(obstacle: Obstacle, origin: Point, voxelSize: number): Vector3[][] {
  const { min, max, from, to, voxel, radius = 0 } = obstacle;
  const placed = (point: Point): Vector3 => new Vector3(...point).add(new Vector3(...origin));
  const middle = placed(placeOf(obstacle));
  if (min && max) {
    const [half, turn] = [placed(max).sub(middle), turnOf(obstacle)];
    return edgesOf(half.clone().negate(), half).map((edge) => edge.map((end) => end.applyQuaternion(turn).add(middle)));
  }
  if (from && to) return capsuleLines(placed(from), placed(to), radius);
  if (!voxel) return capsuleLines(middle, middle, radius);
  const corner = middle.divideScalar(voxelSize).floor().multiplyScalar(voxelSize);
  return edgesOf(corner, corner.clone().addScalar(voxelSize));
}

/** Any number of obstacles. Like other overlays they show faintly through geometry, and no plane cuts them. */
export class Obstacles {
  private readonly lines: Ribbons;
  /** The meshes are placed in the level's axes, which this group mirrors into the scene's. */
  private readonly solids = new Group();
  private readonly geometries = new Map<MeshData, { faces: BufferGeometry; edges: BufferGeometry }>();
  private readonly paint = new MeshLambertMaterial({ color: obstacleColour, side: DoubleSide });
  private readonly ink = new LineBasicMaterial({ color: obstacleColour, transparent: true, depthTest: false });

  constructor(private readonly stage: Stage) {
    this.lines = new Ribbons(stage, { hidden: 0.35, order: 5 });
    this.ink.opacity = 0.6;
    this.solids.scale.copy(stage.mirror);
    stage.scene.add(this.solids);
  }

  clear(): void {
    this.lines.clear();
    this.solids.children = [];
  }

  /** The obstacle's coordinates count from `origin`. `meshes` must have the one that it names. */
  add(obstacle: Obstacle, origin: Point, voxelSize: number, meshes: MeshData[]): void {
    const mesh = meshes.find(({ name }) => name === obstacle.mesh);
    if (mesh) return this.addMesh(obstacle, origin, mesh);
    for (const line of linesOf(obstacle, origin, voxelSize)) {
      this.lines.add(line.map((point) => this.stage.place(pointOf(point))), { colour: obstacleColour, width: 2.5 });
    }
  }

  private addMesh(obstacle: Obstacle, origin: Point, mesh: MeshData): void {
    const { faces, edges } = this.geometriesOf(mesh);
    const [solid, outline] = [new Mesh(faces, this.paint), new LineSegments(edges, this.ink)];
    const at = new Vector3(...placeOf(obstacle)).add(new Vector3(...origin));
    solid.position.copy(this.stage.place(pointOf(at)).multiply(this.stage.mirror));
    solid.quaternion.copy(turnOf(obstacle));
    solid.scale.fromArray(obstacle.scale ?? [1, 1, 1]);
    outline.renderOrder = 1;
    this.solids.add(solid.add(outline));
  }

  private geometriesOf(mesh: MeshData): { faces: BufferGeometry; edges: BufferGeometry } {
    const known = this.geometries.get(mesh);
    if (known) return known;
    const faces = new BufferGeometry().setFromPoints(mesh.corners.map((corner) => new Vector3(...corner)));
    faces.computeVertexNormals();
    const made = { faces, edges: new EdgesGeometry(faces, 10) };
    this.geometries.set(mesh, made);
    return made;
  }
}
