import type { Raycaster } from "three";

import { choice, slider } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Point, Stage } from "../stage";
import { common, overlap, without } from "./boxes";
import { blockedColour, colourOf, freeColour, swatch } from "./colours";
import type { Cut } from "./cut";
import type { Box, LevelData, Shown } from "./data";
import { Quads } from "./quads";
import { boxesOf, type Group, type Space, tileLayer } from "./space";
import { Surface } from "./surface";

/** When one agent has more boxes than this to draw, a coarser layer is drawn. */
const mostBoxes = 150_000;
const longestLegend = 12;
const kinds = ["none", "blocked", "free", "boxes"] as const;
const colourings = ["state", "region", "component", "area", "sublevel"] as const;

interface Style {
  kind: (typeof kinds)[number];
  colouring: (typeof colourings)[number];
  layer: number;
}

function colourIn({ colouring }: Style, group: Group, sublevel: number): number {
  if (colouring === "sublevel") return colourOf(sublevel);
  if (group.kind === "blocked") return blockedColour;
  return colouring === "state" ? freeColour : colourOf(group[colouring]);
}

/** One agent's cells in the scene. Boxes are drawn whole, since a `Surface` shows only the nearest face. */
class AgentCells {
  readonly space: Space;
  /** What is drawn, which may be coarser than what was asked for. */
  style: Style | null = null;
  /** False when even the coarsest style has too many boxes, so that only the cut shows them. */
  whole = true;
  readonly body: Surface;
  readonly cap: Surface;
  private readonly origin: number[];
  /** The shown volumes as disjoint boxes. Space that sublevels share goes to the first. */
  private pieces: { box: Box; sublevel: number }[] = [];

  constructor(stage: Stage, cut: Cut, space: Space) {
    const { voxelSize } = space.data;
    this.space = space;
    this.origin = stage.frame.min.map((value) => Math.round(value / voxelSize));
    [this.body, this.cap] = [new Surface(stage, cut.planes, "cells"), new Surface(stage, [], "cap")];
    for (const { group } of [this.body, this.cap]) {
      group.position.copy(stage.place(this.origin.map((value) => value * voxelSize) as Point));
      group.scale.copy(stage.mirror).multiplyScalar(voxelSize);
    }
  }

  /** `sublevels` tells which are switched on. */
  show(wanted: Style | null, sublevels: boolean[]): void {
    this.body.show([]);
    this.style = wanted && { ...wanted, layer: Math.max(wanted.layer, this.space.data.finestLayer) };
    this.whole = true;
    this.pieces = [];
    this.space.data.coverage.forEach((volumes, sublevel) => {
      for (const volume of wanted && sublevels[sublevel] ? volumes : []) {
        const own = this.pieces.reduce((left, taken) => left.flatMap((box) => without(box, taken.box)), [volume]);
        this.pieces.push(...own.map((box) => ({ box, sublevel })));
      }
    });
    while (this.style) {
      const quads = this.quadsOf(this.style, null);
      if (quads.count <= 6 * mostBoxes) return this.body.show([quads.geometry()]);
      this.whole = this.style.kind !== "boxes" && this.style.layer < tileLayer;
      if (!this.whole) return;
      ++this.style.layer;
    }
  }

  /** Closes the cells that the plane cuts open. */
  showCut({ axis, at, flipped }: Cut): void {
    if (!this.style || axis === null) return this.cap.show([]);
    this.cap.show([this.quadsOf(this.style, { axis, at: at / this.space.data.voxelSize, flipped }).geometry()]);
  }

  /** Builds the shown boxes' sides, up to a limit. Given a plane in voxels, it builds their cross-sections instead. */
  private quadsOf(style: Style, plane: { axis: number; at: number; flipped: boolean } | null): Quads {
    const quads = new Quads(this.origin);
    const window = [-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity];
    if (plane) {
      window[plane.axis] = plane.flipped ? Math.floor(plane.at) : Math.ceil(plane.at) - 1;
      window[plane.axis + 3] = window[plane.axis] + 1;
    }
    for (const group of style.kind === "none" ? [] : this.space.groups(style.kind, style.layer)) {
      if (!overlap(group.hull, window)) continue;
      const spacing = group.kind === "boxes" ? 0 : 2 ** group.layer;
      for (const piece of this.pieces.filter(({ box }) => overlap(box, group.hull))) {
        const colour = colourIn(style, group, piece.sublevel);
        for (const box of boxesOf(group).map((whole) => common(whole, piece.box))) {
          if (!box || !overlap(box, window)) continue;
          if (plane) quads.add(box, plane.axis, plane.at, colour, spacing);
          else quads.addBox(box, colour, spacing);
        }
      }
      if (!plane && quads.count > 6 * mostBoxes) break;
    }
    return quads;
  }
}

/** The cells of every agent, and their controls. */
export class Cells {
  readonly agents: AgentCells[];
  private readonly style: Style;
  private readonly legend = html("div", { class: "legend" });
  private readonly note = html("div", { class: "note", role: "status" });
  private readonly layers: HTMLElement;
  private readonly colours: HTMLElement;
  private readonly details: HTMLElement;

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    private readonly level: LevelData,
    spaces: Space[],
    private readonly shown: Shown,
    private readonly cut: Cut,
  ) {
    this.agents = spaces.map((space) => new AgentCells(stage, cut, space));
    const finest = Math.min(...level.agents.map((agent) => agent.finestLayer));
    const kind = level.geometry.parts.length === 0 ? "blocked" : "none";
    // A large world's finest layer takes seconds to draw.
    const first = finest === 0 ? 0 : Math.min(finest + 1, tileLayer);
    this.style = { kind, colouring: "state", layer: first };
    // Free space would hide the level inside it.
    const opacities = { none: 1, blocked: 1, free: 0.65, boxes: 0.65 };
    const fade = (value: number): void => {
      opacity.input.valueAsNumber = opacities[this.style.kind] = value;
      for (const { body, cap } of this.agents) for (const surface of [body, cap]) surface.setOpacity(value);
      stage.redraw();
    };
    const change = (changes: Partial<Style>): void => {
      Object.assign(this.style, changes);
      fade(opacities[this.style.kind]);
      this.update();
    };
    const layers = ["voxels", "2 voxels", "leaves of 4 voxels", "8 voxels", "16 voxels", "32 voxels", "tiles of 64"];
    const names = layers.map((name, layer) => `${layer}: ${name}`).slice(finest);
    this.layers = choice("Layer", names, first - finest, (at) => change({ layer: finest + at }));
    this.colours = choice("Colour by", [...colourings], 0, (at) => change({ colouring: colourings[at] }));
    const opacity = slider("Cell opacity", { min: 0.05, max: 1, step: 0.05, value: 1 }, fade);
    this.details = html("div", {}, this.layers, this.colours, opacity.element, this.legend, this.note);
    host.append(choice("Cells", [...kinds], kinds.indexOf(kind), (at) => change({ kind: kinds[at] })), this.details);
    cut.listeners.push(() => this.agents.forEach((agent) => agent.showCut(cut)));
  }

  update(): void {
    const { kind } = this.style;
    this.offerColourings();
    this.agents.forEach((agent, at) => {
      agent.show(kind !== "none" && this.shown.agents[at] ? this.style : null, this.shown.sublevels);
      agent.showCut(this.cut);
    });
    this.details.hidden = kind === "none";
    this.layers.hidden = kind === "boxes";
    this.showLegend();
    this.note.textContent = this.agents.flatMap((agent) => this.shortfall(agent)).join(" ");
    this.stage.redraw();
  }

  /** The nearest agent's cells on a ray. */
  cast(ray: Raycaster): { distance: number; agent: AgentCells } {
    const hits = this.agents.map((agent) => ({ agent, distance: Math.min(agent.body.cast(ray), agent.cap.cast(ray)) }));
    return hits.reduce((best, hit) => (hit.distance < best.distance ? hit : best));
  }

  /** Blocked cells have no region, component or area. */
  private offerColourings(): void {
    this.colours.querySelectorAll("option").forEach((option, at, options) => {
      option.disabled = this.style.kind === "blocked" && !["state", "sublevel"].includes(colourings[at]);
      if (option.disabled && option.selected) [options[0].selected, this.style.colouring] = [true, "state"];
    });
  }

  private shortfall({ style, whole, space }: AgentCells): string[] {
    if (!whole) return [`Too many faces for ${space.data.name}: only the cut shows them. Switch sublevels off.`];
    if (!style || style.kind === "boxes" || style.layer === this.style.layer) return [];
    return [`Too many faces for ${space.data.name}: layer ${style.layer} is shown instead.`];
  }

  private legendEntries(): [string, number][] {
    const { kind, colouring } = this.style;
    if (colouring === "state") {
      if (kind !== "blocked") return [["free", freeColour]];
      return [[this.style.layer === 0 ? "blocked" : "has blocked voxels", blockedColour]];
    }
    if (colouring === "sublevel") {
      return this.level.sublevels.flatMap(({ name }, at) => (this.shown.sublevels[at] ? [[name, colourOf(at)]] : []));
    }
    const spaces = this.agents.filter(({ style }) => style).map(({ space }) => space);
    return spaces.flatMap((space) => {
      const { name, areas } = space.data;
      const numbers = new Set([...space.groups("free"), ...space.groups("boxes")].map((group) => group[colouring]));
      const label = (at: number): string =>
        (spaces.length > 1 ? `${name}: ` : "") + (colouring === "area" ? areas[at] : at);
      return [...numbers].sort((a, b) => a - b).map((at): [string, number] => [label(at), colourOf(at)]);
    });
  }

  private showLegend(): void {
    const entries = this.legendEntries();
    const keys = entries.slice(0, longestLegend).map(([name, colour]) => html("span", {}, swatch(colour), name));
    const more = entries.length - keys.length;
    this.legend.replaceChildren(...keys, ...(more > 0 ? [html("span", { class: "note" }, `and ${more} more`)] : []));
  }
}
