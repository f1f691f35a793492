/*! Includes three.js. Copyright 2010-2019 three.js authors; MIT licence. */

import "../shared/theme.css";
import "./style.css";

import { pageData } from "../shared/data";
import { CameraControls } from "./camera";
import { showChanges } from "./changes/changes";
import type { ChangesData } from "./changes/data";
import { Layout } from "./layout";
import type { LevelData } from "./level/data";
import { showLevel } from "./level/level";
import { addNeedsEditor, type NeedsFile } from "./needs/editor";
import { type ReplayData, showReplays } from "./replays";
import { type Frame, Stage } from "./stage";

/** What tools/navquery/view/view.cpp writes. */
interface ViewData {
  title: string;
  frame: Frame;
  level: LevelData;
  needs_file: NeedsFile;
  replays?: ReplayData;
  changes?: ChangesData;
}

const data = pageData() as ViewData;
const layout = new Layout(data.title);
const stage = new Stage(layout.stage, data.frame);
// A simulation draws the entities itself, as they are at each moment.
if (data.replays?.simulation) data.level.entities = [];
const level = showLevel(data.level, layout, stage, new CameraControls(stage, layout.stage));
if (data.replays) showReplays(data.replays, stage, layout, level);
if (data.changes) showChanges(data.changes, stage, layout, level);
addNeedsEditor(layout, data.needs_file);

stage.redraw();
