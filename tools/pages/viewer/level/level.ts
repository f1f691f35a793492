import "./level.css";

import { Raycaster, Vector3 } from "three";

import { slider } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { CameraControls } from "../camera";
import type { Layout } from "../layout";
import type { Point, Stage } from "../stage";
import { Cells } from "./cells";
import { Cut } from "./cut";
import type { LevelData, Shown } from "./data";
import { Geometry } from "./geometry";
import { describeCell, Inspector } from "./inspector";
import { Markers } from "./markers";
import { Space } from "./space";
import { Surface } from "./surface";
import { Survey } from "./survey";
import { Switches } from "./switches";

function pointField(label: string, onEnter: (point: Point) => void): HTMLElement {
  const input = html("input", { type: "text", placeholder: "x,y,z", "aria-label": label });
  input.addEventListener("input", () => input.setCustomValidity(""));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const numbers = input.value.split(/[\s,]+/).filter(Boolean).map(Number);
    if (numbers.length === 3 && numbers.every(Number.isFinite)) return onEnter(numbers as Point);
    input.setCustomValidity("Give three numbers, such as 4,1.5,-2");
    input.reportValidity();
  });
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/** What replays and changes use of the level. */
export interface LevelView {
  camera: CameraControls;
  inspector: Inspector;
  sublevels: Switches;
  agents: Switches;
  /** Moves the cut to a point if the cut has taken its surroundings away, or if a wall hides it from the camera. */
  reveal: (point: Point) => void;
}

/** Shows the level: its geometry, cells and markers. */
export function showLevel(level: LevelData, layout: Layout, stage: Stage, camera: CameraControls): LevelView {
  const shown: Shown = { sublevels: level.sublevels.map(() => true), agents: level.agents.map((_, at) => at === 0) };
  const section = layout.section("Level");
  if (level.notes.length > 0) section.before(html("div", { id: "notes" }, ...level.notes.map((n) => html("p", {}, n))));

  const geometry = new Geometry(level.geometry);
  const spaces = level.agents.map((agent) => new Space(agent));
  const survey = new Survey(stage.frame, geometry, spaces[0]);
  const firstCut = survey.revealingCut();
  camera.setSubject(survey.outline(firstCut).map((point) => stage.place(point)));
  const cut = new Cut(stage, section, firstCut);
  const walls = new Surface(stage, cut.planes, "walls");
  walls.group.scale.copy(stage.mirror);
  const opacity = slider("Wall opacity", { min: 0, max: 1, step: 0.05, value: 1 }, (value) => {
    walls.setOpacity(value);
    stage.redraw();
  });
  if (!geometry.empty) section.append(opacity.element);

  const navigation = layout.section("Navigation");
  const cells = new Cells(stage, navigation, level, spaces, shown, cut);
  const markers = new Markers(stage, section, level, spaces, shown);
  const firstShown = (): Space => spaces[Math.max(shown.agents.indexOf(true), 0)];
  const reveal = (point: Point): void => {
    const { voxelSize } = firstShown().data;
    const sight = stage.place(point).sub(stage.camera.position);
    stage.scene.updateMatrixWorld();
    const wall = walls.cast(new Raycaster(stage.camera.position, sight.clone().normalize()));
    if (cut.hides(point) || wall < sight.length() - voxelSize) cut.moveTo(point, voxelSize);
  };
  const inspector = new Inspector(stage, layout.stage, camera);
  navigation.append(pointField("Locate", (point) => inspector.show(describeCell(level, firstShown(), point, 0))));

  const pickCell = (ray: Raycaster): void => {
    const { distance, agent } = cells.cast(ray);
    const wall = opacity.input.valueAsNumber === 1 || distance === Infinity ? walls.cast(ray) : Infinity;
    const onCell = distance <= wall + stage.size * 1e-6;
    if (Math.min(distance, wall) === Infinity) return inspector.close();
    const space = onCell ? agent.space : firstShown();
    const style = onCell ? agent.style : null;
    // The point to describe lies just inside a cell, or just in front of a wall.
    const along = onCell ? distance + space.data.voxelSize / 100 : wall - space.data.voxelSize / 100;
    const point = stage.pointAt(ray.ray.at(along, new Vector3()));
    const layer = style?.kind === "blocked" ? style.layer : 0;
    inspector.show(describeCell(level, space, point, layer, style?.kind === "boxes"));
  };
  // Cells fill the picture, so anything else under the pointer comes first.
  stage.pickers.push((ray) => markers.pick(ray, inspector) ?? { distance: Infinity, choose: () => pickCell(ray) });

  const update = (): void => {
    walls.show(geometry.empty ? [] : [geometry.select(shown)]);
    markers.update();
    cells.update();
  };
  const sublevels = new Switches(layout, "Sublevels", level.sublevels.map(({ name }) => name), shown.sublevels);
  const agents = new Switches(layout, "Agents", level.agents.map(({ name }) => name), shown.agents);
  for (const { listeners } of [sublevels, agents]) listeners.push(update);
  update();
  return { camera, inspector, sublevels, agents, reveal };
}
