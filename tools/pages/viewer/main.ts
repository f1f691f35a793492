/*! Includes three.js. Copyright 2010-2019 three.js authors; MIT licence. */

import "../shared/theme.css";
import "./style.css";

import { pageData } from "../shared/data";
import { CameraControls } from "./camera";
import { showChanges } from "./changes/changes";
import type { ChangesData } from "./changes/data";
import { Layout } from "./layout";
import type { LevelData } from "./level/data";
import { LevelView } from "./level/level";
import { addNeedsEditor, type NeedsFile } from "./needs/editor";
import { type ReplayData, showReplays } from "./replays";
import { type Frame, Stage } from "./stage";

/** What tools/navquery/view/view.cpp writes. */
interface ViewData {
  title: string;
  frame: Frame;
  level: LevelData;
  /** The level again, with each other choice of variants. */
  variants: LevelData[];
  /** Sentences that say what the page lacks. */
  notes: string[];
  needs_file: NeedsFile;
  replays?: ReplayData;
  changes?: ChangesData;
}

const data = pageData() as ViewData;
const layout = new Layout(data.title, data.notes);
const stage = new Stage(layout.stage, data.frame);
const levels = [data.level, ...data.variants];
// A simulation draws the entities itself, as they are at each moment.
if (data.replays?.simulation) for (const level of levels) level.entities = [];
const level = new LevelView(levels, layout, stage, new CameraControls(stage, layout.stage));
if (data.replays) showReplays(data.replays, stage, layout, level);
if (data.changes) showChanges(data.changes, stage, layout, level);
addNeedsEditor(layout, data.needs_file);

stage.redraw();
