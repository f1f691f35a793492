/*! Includes three.js. Copyright 2010-2019 three.js authors; MIT licence. */

import "../shared/theme.css";
import "./style.css";

import { pageData } from "../shared/data";
import { Layout } from "./layout";
import { type ReplayData, showReplays } from "./replays";
import { type Frame, Stage } from "./stage";

/** What tools/navquery/view/view.cpp writes. */
interface ViewData {
  title: string;
  frame: Frame;
  replays: ReplayData;
}

const data = pageData() as ViewData;
const layout = new Layout(data.title);
const stage = new Stage(layout.stage, data.frame);
showReplays(data.replays, stage, layout);

stage.redraw();
