import type { Raycaster } from "three";

import { choice, setChoice, type Slider, slider } from "../../shared/controls";
import { html } from "../../shared/dom";
import { count } from "../overlays/legend";
import type { Extent, Point, Stage } from "../stage";
import { AgentCells, colourings, isBoxed, kinds, type Style } from "./agent_cells";
import { blockedColour, colourOf, freeColour, groundColour, swatch } from "./colours";
import { type Component, componentsOf } from "./components";
import type { Cut } from "./cut";
import type { Model } from "./model";
import { type Space, tileLayer } from "./space";

const longestLegend = 12;

/** The cells of every agent, and their controls. */
export class Cells {
  private readonly agents: AgentCells[];
  private readonly style: Omit<Style, "component">;
  /** The component that is shown alone. */
  private alone: Component | undefined;
  /** Free space would hide the level inside it. */
  private readonly opacities = { none: 1, blocked: 1, free: 0.65, boxes: 0.65, ground: 0.65 };
  private readonly legend = html("div", { class: "legend" });
  private readonly note = html("div", { class: "note", role: "status" });
  private readonly components = html("div");
  private offered: Component[] = [];
  private readonly kindList: HTMLElement;
  private readonly layers: HTMLElement;
  private readonly colours: HTMLElement;
  private readonly opacity: Slider;
  private readonly details: HTMLElement;

  /** `frame` is to fit an extent into the picture, and to bring a point of it into sight. */
  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    private readonly model: Model,
    private readonly cut: Cut,
    private readonly frame: (extent: Extent, point: Point) => void,
  ) {
    const { level, geometry, spaces } = model.variant;
    this.agents = spaces.map((space) => new AgentCells(stage, cut, space));
    const finest = Math.min(...level.agents.map((agent) => agent.finestLayer));
    const kind = level.agents[0].walk ? "ground" : geometry.empty ? "blocked" : "none";
    const offered = kinds.filter((one) => one !== "ground" || level.agents.some(({ walk }) => walk));
    // A large world's finest layer takes seconds to draw.
    const first = finest === 0 ? 0 : Math.min(finest + 1, tileLayer);
    this.style = { kind, colouring: "state", layer: first };
    const layers = ["voxels", "2 voxels", "leaves of 4 voxels", "8 voxels", "16 voxels", "32 voxels", "tiles of 64"];
    const names = layers.map((name, layer) => `${layer}: ${name}`).slice(finest);
    this.kindList = choice("Cells", offered, kinds.indexOf(kind), (at) => this.change({ kind: kinds[at] }));
    this.layers = choice("Layer", names, first - finest, (at) => this.change({ layer: finest + at }));
    this.colours = choice("Colour by", [...colourings], 0, (at) => this.change({ colouring: colourings[at] }));
    this.opacity = slider("Cell opacity", { min: 0.05, max: 1, step: 0.05, value: 1 }, (value) => this.fade(value));
    const controls = [this.layers, this.colours, this.components, this.opacity.element];
    this.details = html("div", {}, ...controls, this.legend, this.note);
    host.append(this.kindList, this.details);
    this.fade(this.opacities[kind]);
    cut.listeners.push(() => this.agents.forEach((agent) => agent.showCut(cut)));
  }

  update(): void {
    const { kind } = this.style;
    const { variant, shown } = this.model;
    this.offerColourings();
    this.offerComponents();
    const { alone } = this;
    variant.spaces.forEach((space, at) => {
      const isShown = shown.agents[at] && (alone?.space ?? space) === space;
      const style = { ...this.style, component: alone?.number ?? null };
      this.agents[at].show(space, isShown ? style : null, shown.sublevels);
      this.agents[at].showCut(this.cut);
    });
    this.details.hidden = kind === "none";
    this.layers.hidden = isBoxed(kind);
    this.showLegend();
    this.note.textContent = this.agents.flatMap((agent) => this.shortfall(agent)).join(" ");
    this.stage.redraw();
  }

  /** Draws only this component of a shown agent, and goes to it. */
  showAlone(space: Space, number: number): void {
    this.alone = componentsOf(space).find((component) => component.number === number);
    this.change({ kind: isBoxed(this.style.kind) ? this.style.kind : "free" });
    if (this.alone) this.frame(this.alone.extent, this.alone.inside);
  }

  /** The nearest agent's cells on a ray. */
  cast(ray: Raycaster): { distance: number; agent: AgentCells } {
    const hits = this.agents.map((agent) => ({ agent, distance: Math.min(agent.body.cast(ray), agent.cap.cast(ray)) }));
    return hits.reduce((best, hit) => (hit.distance < best.distance ? hit : best));
  }

  private change(changes: Partial<Style>): void {
    Object.assign(this.style, changes);
    setChoice(this.kindList, kinds.indexOf(this.style.kind));
    this.fade(this.opacities[this.style.kind]);
    this.update();
  }

  private fade(opacity: number): void {
    this.opacity.input.valueAsNumber = this.opacities[this.style.kind] = opacity;
    for (const { body, cap } of this.agents) for (const surface of [body, cap]) surface.setOpacity(opacity);
    this.stage.redraw();
  }

  /** Lists the shown agents' components, and forgets a chosen one that is not among them. */
  private offerComponents(): void {
    const { variant, shown } = this.model;
    const isFree = this.style.kind === "free" || isBoxed(this.style.kind);
    const spaces = variant.spaces.filter((_, at) => isFree && shown.agents[at]);
    const offered = spaces.flatMap(componentsOf);
    this.alone = offered.find((component) => component === this.alone);
    // A list that is being stepped through with the keys must not be replaced.
    if (offered.length !== this.offered.length || offered.some((component, at) => component !== this.offered[at])) {
      const names = offered.map(({ space, number, voxels }) => {
        const agent = spaces.length > 1 ? `${space.data.name} ` : "";
        return `${agent}${number}: ${count(voxels)} ${voxels === 1 ? "voxel" : "voxels"}`;
      });
      const list = choice("Component", ["all", ...names], 0, (at) => {
        if (at > 0) return this.showAlone(offered[at - 1].space, offered[at - 1].number);
        this.alone = undefined;
        this.update();
      });
      this.offered = offered;
      this.components.replaceChildren(...(offered.length > 0 ? [list] : []));
    }
    setChoice(this.components, this.alone ? offered.indexOf(this.alone) + 1 : 0);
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
    if (style?.kind === "blocked" && space.keepsToGround) {
      return [`All but its ground is blocked for ${space.data.name}, so choose ground.`];
    }
    if (style?.kind === "ground" && !space.data.walk) return [`${space.data.name} does not walk.`];
    if (!style || isBoxed(style.kind) || style.layer === this.style.layer) return [];
    const where = style.kind === "free" ? ", except at the cut" : "";
    return [`Too many faces for ${space.data.name}: layer ${style.layer} is shown instead${where}.`];
  }

  private legendEntries(): [string, number][] {
    const { kind, colouring } = this.style;
    if (colouring === "state") {
      if (kind === "ground") return [["ground", groundColour]];
      if (kind !== "blocked") return [["free", freeColour]];
      return [[this.style.layer === 0 ? "blocked" : "has blocked voxels", blockedColour]];
    }
    if (colouring === "sublevel") {
      const { variant, shown } = this.model;
      return variant.level.sublevels.flatMap(({ name }, at) => (shown.sublevels[at] ? [[name, colourOf(at)]] : []));
    }
    const spaces = this.agents.filter(({ style }) => style).map(({ space }) => space);
    return spaces.flatMap((space) => {
      const { name, areas } = space.data;
      const groups = [...space.groups("free"), ...space.groups("boxes")];
      const drawn = groups.filter(({ component }) => (this.alone?.number ?? component) === component);
      const numbers = new Set(drawn.map((group) => group[colouring]));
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
