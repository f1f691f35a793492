import "./level.css";

import { type Raycaster, Vector3 } from "three";

import { button, checkbox, slider } from "../../shared/controls";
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

/** A switch for each name, which writes to `states`. */
function switches(names: string[], states: boolean[], onChange: () => void): HTMLElement[] {
  const boxes = names.map((name, at) =>
    checkbox(name, states[at], (checked) => {
      states[at] = checked;
      onChange();
    }),
  );
  const list = html("div", { class: "switches" }, ...boxes);
  const setAll = (on: boolean) => (): void => {
    for (const input of list.querySelectorAll("input")) input.checked = on;
    states.fill(on);
    onChange();
  };
  const all = html("div", { class: "row" }, button("All", setAll(true)), button("None", setAll(false)));
  return names.length > 4 ? [list, all] : [list];
}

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

/** What replays use of the level. */
export interface LevelView {
  camera: CameraControls;
  inspector: Inspector;
  /** Switches the named sublevels on, and the others off. */
  showSublevels: (names: string[]) => void;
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
  const inspector = new Inspector(stage, layout.stage, camera);
  const firstShown = (): Space => spaces[Math.max(shown.agents.indexOf(true), 0)];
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
  for (const [title, key] of [["Sublevels", "sublevels"], ["Agents", "agents"]] as const) {
    const names = level[key].map(({ name }) => name);
    if (names.length > 1) layout.section(title).append(...switches(names, shown[key], update));
  }
  update();

  const showSublevels = (names: string[]): void => {
    const wanted = level.sublevels.map(({ name }) => names.includes(name));
    if (wanted.every((on, at) => on === shown.sublevels[at])) return;
    const inputs = document.querySelectorAll<HTMLInputElement>('details[aria-label="Sublevels"] input');
    inputs.forEach((input, at) => (input.checked = wanted[at]));
    Object.assign(shown.sublevels, wanted);
    update();
  };
  return { camera, inspector, showSublevels };
}
