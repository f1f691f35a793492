// Volumes, octree bounds, modifiers, links, pieces and entities.

import { Color, type Raycaster, type Vector3 } from "three";

import { checkbox } from "../../shared/controls";
import { html } from "../../shared/dom";
import { Dots } from "../overlays/dots";
import { Obstacles, shapeInWords } from "../overlays/obstacles";
import { around, middleOf, type Pick, type Point, pointText, type Stage } from "../stage";
import { extentOf, overlap } from "./boxes";
import { pieceColour, swatch } from "./colours";
import type { AgentData, Annotations, LeapData, LevelData, LinkData, Shown } from "./data";
import type { Description, Inspector } from "./inspector";
import type { Model } from "./model";
import { outlineOf, Outlines } from "./outlines";
import { boxesOf, type Space } from "./space";

/** A click within this angle of a dot, in radians, picks it. */
const pickAngle = 0.01;

interface Marker {
  /** The two ends of each line, in scene coordinates. */
  lines: Vector3[];
  /** The points at which the marker can be picked. */
  dots?: Point[];
  description?: Description;
  /** Adds the obstacle that an entity carries. */
  addObstacle?: (obstacles: Obstacles) => void;
}

interface Look {
  name: string;
  colour: number;
  on: boolean;
  faint?: boolean;
  /** There may be thousands, so their dots are small. The ground's band would hide their lines. */
  small?: boolean;
}

/** Markers of one sort, with their switch. */
class MarkerSet {
  markers: Marker[] = [];
  readonly control: HTMLElement;
  private readonly outlines: Outlines;
  private readonly dots: Dots;
  private readonly obstacles: Obstacles;
  private readonly colour: Color;
  private readonly pixels: number;

  constructor(
    private readonly stage: Stage,
    { name, colour, on, faint, small }: Look,
    private readonly list: () => Marker[],
    private shown = on,
  ) {
    this.outlines = new Outlines(stage, colour, faint ? 0.4 : 0.9, name === "Links" || small);
    this.dots = new Dots(stage, { hidden: 1, order: -1 });
    this.pixels = small ? 3 : 7;
    this.obstacles = new Obstacles(stage);
    this.colour = new Color(colour);
    this.control = checkbox(name, on, (checked) => {
      this.shown = checked;
      this.update();
    });
    this.control.append(swatch(colour));
  }

  update(): void {
    this.markers = this.shown ? this.list() : [];
    this.outlines.show(this.markers.flatMap(({ lines }) => lines));
    this.obstacles.clear();
    for (const { addObstacle } of this.markers) addObstacle?.(this.obstacles);
    this.dots.clear();
    for (const dot of this.markers.flatMap(({ dots = [] }) => dots)) {
      this.dots.add(this.stage.place(dot), { shape: "diamond", colour: this.colour, pixels: this.pixels });
    }
  }
}

/** The lines of the head of an arrow. */
function headOf(stage: Stage, tip: Vector3, tail: Vector3): Vector3[] {
  const back = tail.clone().sub(tip).clampLength(0, stage.size / 5).multiplyScalar(0.1);
  const side = back.clone().cross(stage.camera.up.clone().addScalar(0.01)).setLength(back.length() / 3);
  return [tip, tip.clone().add(back).add(side), tip, tip.clone().add(back).sub(side)];
}

function leapMarker(stage: Stage, { action, cost, arc }: LeapData, agent: string): Marker {
  const points = arc.map((point) => stage.place(point));
  const [from, to] = [arc[0], arc[arc.length - 1]];
  const [tail, tip] = points.slice(-2);
  const rows: Description["rows"] = [
    ["Agent", agent],
    ["From", pointText(from)],
    ["To", pointText(to)],
    ["Cost", cost],
  ];
  return {
    lines: [...points.slice(1).flatMap((point, i) => [points[i], point]), ...headOf(stage, tip, tail)],
    dots: [from],
    description: { title: action === "drop" ? "Drop" : "Jump", rows, extent: around(from, to) },
  };
}

function linkMarker(stage: Stage, link: LinkData): Marker {
  const [from, to] = [stage.place(link.from), stage.place(link.to)];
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
    lines: [from, to, ...headOf(stage, to, from), ...(link.oneWay ? [] : headOf(stage, from, to))],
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
    lines: outlineOf(stage, volume),
    dots: [middleOf(volume)],
    description: { title: "Modifier", rows, extent: volume },
  };
}

function pieceMarker(stage: Stage, piece: LevelData["pieces"][number]): Marker {
  const rows: Description["rows"] = [
    ["Min", pointText(piece.min)],
    ["Max", pointText(piece.max)],
  ];
  const description = { title: `Piece: ${piece.name}`, rows, extent: piece };
  return { lines: outlineOf(stage, piece), dots: [middleOf(piece)], description };
}

function entityMarker(entity: LevelData["entities"][number], voxelSize: number, { meshes }: LevelData): Marker {
  const { id, at, sublevel, obstacle, properties } = entity;
  const rows: Description["rows"] = [
    ["At", pointText(at)],
    ["Sublevel", sublevel],
    ["Obstacle", obstacle ? shapeInWords(obstacle) : ""],
    ...properties.map(([name, value]): [string, string] => [name, value || '""']),
  ];
  return {
    lines: [],
    dots: [at],
    description: { title: `Entity ${id}`, rows, extent: around(at) },
    addObstacle: (obstacles) => obstacle && obstacles.add(obstacle, at, voxelSize, meshes),
  };
}

/** The tiles and open nodes that the shown sublevels reach into. */
function octreeMarkers(stage: Stage, space: Space, shown: Shown): Marker[] {
  const coverage = space.data.coverage.filter((_, sublevel) => shown.sublevels[sublevel]).flat();
  const nodes = space.groups("cells").flatMap(boxesOf);
  return nodes
    .filter((node) => coverage.some((box) => overlap(box, node)))
    .map((node) => ({ lines: outlineOf(stage, extentOf(node, space.data.voxelSize)) }));
}

export class Markers {
  private readonly sets = new Map<keyof LevelData | LeapData["action"], MarkerSet>();
  /** A replay puts these in place of the baked ones. */
  private readonly replaced: Partial<Annotations> = {};

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    levels: LevelData[],
    model: Model,
  ) {
    /** Adds a set, whose switch is hidden while no variant has anything under `key`. */
    const add = (key: Exclude<keyof LevelData, "geometry">, look: Look, list: (level: LevelData) => Marker[]): void => {
      const set = new MarkerSet(stage, look, () => list({ ...model.variant.level, ...this.replaced }));
      set.control.hidden = levels.every((level) => level[key].length === 0);
      this.sets.set(key, set);
    };
    add("sublevels", { name: "Volumes", colour: 0x8fd6c8, on: true, faint: true }, ({ sublevels }) =>
      sublevels.flatMap(({ volumes }, at) => (model.shown.sublevels[at] ? volumes : [])).map((volume) => ({
        lines: outlineOf(stage, volume),
      })),
    );
    add("agents", { name: "Octree bounds", colour: 0xaab4ff, on: false, faint: true }, () => {
      const { variant, shown } = model;
      return variant.spaces.flatMap((space, at) => (shown.agents[at] ? octreeMarkers(stage, space, shown) : []));
    });
    add("modifiers", { name: "Modifiers", colour: 0x4fd68a, on: true }, ({ modifiers }) =>
      modifiers.map((modifier) => modifierMarker(stage, modifier)),
    );
    add("links", { name: "Links", colour: 0xf078e0, on: true }, ({ links }) =>
      links.map((link) => linkMarker(stage, link)),
    );
    for (const [action, name, colour] of [["drop", "Drops", 0xffa64d], ["jump", "Jumps", 0x8cff5a]] as const) {
      const leapsOf = ({ leaps = [] }: AgentData): LeapData[] => leaps.filter((leap) => leap.action === action);
      const set = new MarkerSet(stage, { name, colour, on: true, small: true }, () =>
        model.variant.level.agents
          .filter((_, at) => model.shown.agents[at])
          .flatMap((agent) => leapsOf(agent).map((leap) => leapMarker(stage, leap, agent.name))),
      );
      set.control.hidden = levels.every(({ agents }) => agents.flatMap(leapsOf).length === 0);
      this.sets.set(action, set);
    }
    add("pieces", { name: "Piece bounds", colour: pieceColour, on: true, faint: true }, ({ pieces }) =>
      pieces.filter(({ name }) => model.shown.pieces.has(name)).map((piece) => pieceMarker(stage, piece)),
    );
    add("entities", { name: "Entities", colour: 0x5ceaff, on: true }, (level) => {
      const { sublevels, entities, agents } = level;
      const hidden = new Set(sublevels.filter((_, at) => !model.shown.sublevels[at]).map(({ name }) => name));
      const { voxelSize } = agents[Math.max(model.shown.agents.indexOf(true), 0)];
      return entities.filter(({ sublevel }) => !hidden.has(sublevel)).map((one) => entityMarker(one, voxelSize, level));
    });
    host.append(html("div", { class: "switches" }, ...[...this.sets.values()].map(({ control }) => control)));
  }

  /** Draws one set again, or all of them. */
  update(only?: keyof LevelData): void {
    for (const [key, set] of this.sets) if ((only ?? key) === key) set.update();
  }

  /** Shows these in place of the baked modifiers or links. */
  replace<Key extends keyof Annotations>(key: Key, items: Annotations[Key]): void {
    this.replaced[key] = items;
    const set = this.sets.get(key);
    if (set && items.length > 0) set.control.hidden = false;
    set?.update();
  }

  /** The dot that is nearest to a ray on the screen. */
  pick({ ray }: Raycaster, inspector: Inspector): Pick | null {
    let best: Pick | null = null;
    let least = pickAngle;
    for (const { dots = [], description } of [...this.sets.values()].flatMap(({ markers }) => markers)) {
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
