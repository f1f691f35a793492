// Volumes, octree bounds, modifiers, links and entities.

import { BufferGeometry, Color, Points, type Raycaster, ShaderMaterial, type Vector3 } from "three";

import { checkbox } from "../../shared/controls";
import { html } from "../../shared/dom";
import { type Extent, type Pick, type Point, pointText, type Stage } from "../stage";
import { extentOf, overlap } from "./boxes";
import { swatch } from "./colours";
import type { LevelData, LinkData, Shown } from "./data";
import type { Description, Inspector } from "./inspector";
import { edgesOf, Outlines } from "./outlines";
import type { Space } from "./space";

/** In radians: how far from a dot a click still picks it. */
const pickAngle = 0.01;

interface Marker {
  /** Two ends for each, in the scene. */
  lines: Vector3[];
  /** Where it can be picked. */
  dots?: Point[];
  description?: Description;
}

/** Diamonds of a fixed size on the screen, seen through walls. */
function dotMaterial(colour: number): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { colour: { value: new Color(colour) }, size: { value: 13 * devicePixelRatio } },
    vertexShader: `uniform float size;
      void main() { gl_PointSize = size; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    fragmentShader: `uniform vec3 colour;
      void main() {
        float away = abs(gl_PointCoord.x - 0.5) + abs(gl_PointCoord.y - 0.5);
        if (away > 0.52) discard;
        gl_FragColor = vec4(colour * (away > 0.38 ? 0.15 : 1.0), 1.0);
      }`,
    depthTest: false,
    transparent: true,
  });
}

/** Markers of one sort, with their switch. */
class MarkerSet {
  markers: Marker[] = [];
  readonly control: HTMLElement;
  private readonly outlines: Outlines;
  private readonly dots: Points;

  constructor(
    private readonly stage: Stage,
    { name, colour, on, faint }: { name: string; colour: number; on: boolean; faint?: boolean },
    private readonly list: () => Marker[],
    private shown = on,
  ) {
    this.outlines = new Outlines(stage, colour, faint ? 0.4 : 0.9, name === "Links");
    this.dots = new Points(new BufferGeometry(), dotMaterial(colour));
    this.dots.renderOrder = 1;
    stage.scene.add(this.dots);
    this.control = checkbox(name, on, (checked) => {
      this.shown = checked;
      this.update();
    });
    this.control.append(swatch(colour));
  }

  update(): void {
    this.markers = this.shown ? this.list() : [];
    this.outlines.show(this.markers.flatMap(({ lines }) => lines));
    const dots = this.markers.flatMap((marker) => marker.dots ?? []);
    this.dots.geometry.dispose();
    this.dots.geometry = new BufferGeometry().setFromPoints(dots.map((dot) => this.stage.place(dot)));
    this.stage.redraw();
  }
}

function around(...points: Point[]): Extent {
  const corner = (pick: typeof Math.min): Point => [0, 1, 2].map((i) => pick(...points.map((p) => p[i]))) as Point;
  return { min: corner(Math.min), max: corner(Math.max) };
}

function linkMarker(stage: Stage, link: LinkData): Marker {
  const [from, to] = [stage.place(link.from), stage.place(link.to)];
  const head = (tip: Vector3, tail: Vector3): Vector3[] => {
    const back = tail.clone().sub(tip).clampLength(0, stage.size / 5).multiplyScalar(0.1);
    const side = back.clone().cross(stage.camera.up.clone().addScalar(0.01)).setLength(back.length() / 3);
    return [tip, tip.clone().add(back).add(side), tip, tip.clone().add(back).sub(side)];
  };
  const rows: Description["rows"] = [
    ["From", pointText(link.from)],
    ["To", pointText(link.to)],
    ["Way", link.oneWay ? "one way" : "both ways"],
    ["Action", link.action],
    ["Ability", link.ability],
    ["Cost", link.cost],
    ["At first", link.enabled ? "enabled" : "disabled"],
  ];
  return {
    lines: [from, to, ...head(to, from), ...(link.oneWay ? [] : head(from, to))],
    dots: [link.from, link.to],
    description: { title: `Link: ${link.name}`, rows, extent: around(link.from, link.to) },
  };
}

function modifierMarker(stage: Stage, { volume, area, medium, cost }: LevelData["modifiers"][number]): Marker {
  const rows: Description["rows"] = [
    ["Area", area],
    ["Medium", medium],
    ["Cost", cost],
    ["Min", pointText(volume.min)],
    ["Max", pointText(volume.max)],
  ];
  return {
    lines: edgesOf(stage, volume),
    dots: [volume.min.map((low, axis) => (low + volume.max[axis]) / 2) as Point],
    description: { title: "Modifier", rows, extent: volume },
  };
}

function entityMarker({ id, at, sublevel, collidable, properties }: LevelData["entities"][number]): Marker {
  const rows: Description["rows"] = [
    ["At", pointText(at)],
    ["Sublevel", sublevel],
    ["Obstacle", collidable ? "yes" : ""],
    ...properties.map(([name, value]): [string, string] => [name, value || '""']),
  ];
  return { lines: [], dots: [at], description: { title: `Entity ${id}`, rows, extent: around(at) } };
}

/** The tiles and open nodes that the shown sublevels reach into. */
function octreeMarkers(stage: Stage, { cells, data }: Space, shown: Shown): Marker[] {
  const coverage = data.coverage.filter((_, sublevel) => shown.sublevels[sublevel]).flat();
  return cells
    .filter(({ node }) => coverage.some((box) => overlap(box, node)))
    .map(({ node }) => ({ lines: edgesOf(stage, extentOf(node, data.voxelSize)) }));
}

export class Markers {
  private readonly sets: MarkerSet[] = [];

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    level: LevelData,
    spaces: Space[],
    shown: Shown,
  ) {
    const add = (any: unknown[], look: ConstructorParameters<typeof MarkerSet>[1], list: () => Marker[]): void => {
      if (any.length > 0) this.sets.push(new MarkerSet(stage, look, list));
    };
    const { sublevels, modifiers, links, entities } = level;
    add(sublevels, { name: "Volumes", colour: 0x8fd6c8, on: true, faint: true }, () =>
      sublevels.flatMap(({ volumes }, at) => (shown.sublevels[at] ? volumes : [])).map((volume) => ({
        lines: edgesOf(stage, volume),
      })),
    );
    add(spaces, { name: "Octree bounds", colour: 0xaab4ff, on: false, faint: true }, () =>
      spaces.flatMap((space, at) => (shown.agents[at] ? octreeMarkers(stage, space, shown) : [])),
    );
    add(modifiers, { name: "Modifiers", colour: 0x4fd68a, on: true }, () =>
      modifiers.map((modifier) => modifierMarker(stage, modifier)),
    );
    add(links, { name: "Links", colour: 0xf078e0, on: true }, () => links.map((link) => linkMarker(stage, link)));
    add(entities, { name: "Entities", colour: 0x5ceaff, on: true }, () => {
      const hidden = new Set(sublevels.filter((_, at) => !shown.sublevels[at]).map(({ name }) => name));
      return entities.filter(({ sublevel }) => !hidden.has(sublevel)).map(entityMarker);
    });
    host.append(html("div", { class: "switches" }, ...this.sets.map(({ control }) => control)));
  }

  update(): void {
    for (const set of this.sets) set.update();
  }

  /** The dot that is nearest to a ray on the screen. */
  pick({ ray }: Raycaster, inspector: Inspector): Pick | null {
    let best: Pick | null = null;
    let least = pickAngle;
    for (const { dots = [], description } of this.sets.flatMap(({ markers }) => markers)) {
      for (const dot of dots) {
        const offset = this.stage.place(dot).sub(ray.origin);
        const angle = offset.angleTo(ray.direction);
        if (!description || !(angle < least)) continue;
        [least, best] = [angle, { distance: offset.length(), choose: () => inspector.show(description) }];
      }
    }
    return best;
  }
}
