// What happened in a run, as lines of text.

import { needsOf, partsOf } from "../needs/parts";
import { requirementInWords } from "../needs/summary";
import { parse } from "../needs/toml/parser";
import { TomlError } from "../needs/toml/tree";
import { type Obstacle, placeOf } from "../overlays/obstacles";
import { statusInWords } from "../paths/status";
import { middleOf, pointText } from "../stage";
import type { ActionPlace, Agent, AgentEvent, Entity, Frame, Link, Modifier, NeedEvent, NeedsFile } from "./recording";
import type { MovingShapes, Recording, Track } from "./recording";

export const lanes = ["world", "progress", "success", "failure"] as const;

export interface TimelineEvent {
  time: number;
  lane: (typeof lanes)[number];
  text: string;
  /** A change to the world has no agent, and nor has an expectation. */
  agent?: Agent;
}

/** The items that `others` lacks. Equal items count one by one. */
function missingFrom<T>(others: T[], items: T[]): T[] {
  if (others === items) return [];
  const left = others.map((other) => JSON.stringify(other));
  return items.filter((item) => {
    const at = left.indexOf(JSON.stringify(item));
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}

function worldEvents(time: number, texts: string[]): TimelineEvent[] {
  return texts.map((text) => ({ time, lane: "world", text }));
}

/** Describes each change of a track. What the first frame gives is how the run starts, and is no change. */
function changesOf<T>(track: Track<T>, describe: (before: T, now: T, time: number) => string[]): TimelineEvent[] {
  return track.times.flatMap((time, i) =>
    time === 0 ? [] : worldEvents(time, describe(track.values[i - 1] ?? track.initial, track.values[i], time)),
  );
}

function differences<T>(before: T[], now: T[], name: (item: T) => string, added: string, removed: string): string[] {
  return [
    ...missingFrom(before, now).map((item) => `${name(item)} ${added}`),
    ...missingFrom(now, before).map((item) => `${name(item)} ${removed}`),
  ];
}

/** A shape that keeps moving gets one line, when it sets off. */
function shapeEvents<T extends Obstacle>(shapes: MovingShapes<T>, name: (shape: T) => string): TimelineEvent[] {
  return shapes.changes.flatMap(({ time, before, moved, after, started }) => {
    const moves = started.map((place) => `${name(before[place])} moved`);
    return time === 0 ? [] : worldEvents(time, [...moves, ...differences(moved, after, name, "placed", "removed")]);
  });
}

function obstacleName(obstacle: Obstacle): string {
  return `obstacle${obstacle.mesh ? ` (${obstacle.mesh})` : ""} at ${pointText(placeOf(obstacle))}`;
}

function modifierName(modifier: Modifier): string {
  const effect = modifier.area || modifier.medium || `cost ${modifier.cost}`;
  return `modifier (${effect}) at ${pointText(middleOf(modifier))}`;
}

function linkChanges(before: Link[], now: Link[]): string[] {
  const has = (links: Link[], { name }: Link): boolean => links.some((link) => link.name === name);
  return [
    ...missingFrom(before, now).map((link) => `link ${link.name} ${has(before, link) ? "moved" : "added"}`),
    ...before.filter((link) => !has(now, link)).map(({ name }) => `link ${name} removed`),
  ];
}

/** A link that is removed while disabled leaves the list of disabled links too, but was not enabled. */
function switchedLinks({ links }: Recording, before: string[], now: string[], time: number): string[] {
  const remaining = before.filter((name) => links.at(time).some((link) => link.name === name));
  return differences(remaining, now, String, "disabled", "enabled");
}

/** An entity has no name of its own, so its first property that is text helps to tell which it is. */
function entityName({ id, properties }: Entity): string {
  const values = new Map<string, unknown>(Object.entries(properties ?? {}));
  const word = [values.get("name"), ...values.values()].find((value) => typeof value === "string");
  return word ? `entity ${id} (${word})` : `entity ${id}`;
}

/** Entities that come and go with their sublevels get no lines of their own, and nor do reservations. */
function entityEvents({ entities, sublevels }: Recording, frame: Frame, before: number): TimelineEvent[] {
  const { time } = frame;
  const streamed = ({ sublevel }: Entity): boolean =>
    sublevels.at(before).includes(sublevel ?? "") !== sublevels.at(time).includes(sublevel ?? "");
  const was = (id: number): Entity | Entity[] => entities.get(id)?.at(before) ?? [];
  const added = (frame.entities ?? []).filter(({ id }) => !entities.get(id)?.at(before));
  const removed = (frame.removed_entities ?? []).flatMap(was);
  const lines = (list: Entity[], what: string): TimelineEvent[] =>
    list.map((one) => ({ time, lane: "world", text: `${entityName(one)} ${what} ${pointText(one.at)}` }));
  return [
    ...lines(added.filter((entity) => !streamed(entity)), "added at"),
    ...lines((frame.started_entities ?? []).flatMap(was), "moved from"),
    ...lines(removed.filter((entity) => !streamed(entity)), "removed from"),
  ];
}

/** The end of a sentence about an agent that is stuck or has no path: where it was going, and why it cannot. */
export function troubleOf(agent: Agent, trouble: string, time: number): string {
  const [goal, status] = [agent.goal.at(time), agent.failure.at(time)];
  const where = goal ? `${trouble === "stuck" ? " on its way" : ""} to ${pointText(goal)}` : "";
  return where + (trouble === "no_path" && status ? ` (${status}: ${statusInWords(status)})` : "");
}

function journeyEvent(agent: Agent, { time, event, action }: AgentEvent): TimelineEvent {
  const failed = event === "stuck" || event === "no_path";
  const detail = failed ? troubleOf(agent, event, time) : action ? ` (${action})` : "";
  const lane = event === "arrived" ? "success" : failed ? "failure" : "progress";
  return { time, lane, agent, text: `${agent.name}: ${event.replaceAll("_", " ")}${detail}` };
}

/** Of methods only the failures are listed, and of actions nothing. The flowchart shows the rest. */
function needEvent(agent: Agent, { time, need, method, action, outcome, reason }: NeedEvent): TimelineEvent[] {
  const ofMethod = typeof method === "number";
  if (typeof action === "number" || (ofMethod && outcome !== "failed")) return [];
  const { name, methods } = agent.needs?.needs[need] ?? { name: "", methods: [] };
  const subject = ofMethod ? `${name} › ${methods[method].name || `method ${method + 1}`}` : name;
  const what = `${subject} ${outcome === "running" ? "started" : outcome}${reason ? ` (${reason})` : ""}`;
  const lane = outcome === "succeeded" ? "success" : outcome === "failed" ? "failure" : "progress";
  return [{ time, lane, agent, text: `${agent.name}: ${what}` }];
}

const holds = new WeakMap<NeedsFile, Map<string, string>>();

function requirementsOf(text: string, [need, method, action]: ActionPlace): string {
  try {
    const methods = needsOf(parse(text)).slice(need, need + 1).flatMap((part) => partsOf(part, "method"));
    const actions = methods.slice(method, method + 1).flatMap((part) => partsOf(part, "action"));
    const rules = actions.slice(action, action + 1).flatMap((part) => partsOf(part, "requirement"));
    return rules.map(requirementInWords).join(" and ");
  } catch (error) {
    // The flowchart tells of a trace whose copy of the file is damaged.
    if (error instanceof TomlError) return "";
    throw error;
  }
}

/** Says which action its requirements hold back at a time, or nothing. */
export function holdOf({ needs: file, heldBack }: Agent, time: number): string {
  const place = heldBack.at(time);
  if (!file || place.length === 0) return "";
  const known = holds.get(file) ?? new Map<string, string>();
  const until = known.get(place.join()) ?? (requirementsOf(file.text, place) || "its requirements are met");
  holds.set(file, known.set(place.join(), until));
  const need = file.needs[place[0]];
  const method = need.methods[place[1]];
  const names = [need.name, method.name || `method ${place[1] + 1}`, method.actions[place[2]]];
  return `${names.join(" › ")} is held back until ${until}`;
}

function holdEvents(agent: Agent): TimelineEvent[] {
  return agent.heldBack.times.flatMap((time): TimelineEvent[] => {
    const hold = holdOf(agent, time);
    return hold ? [{ time, lane: "progress", agent, text: `${agent.name}: ${hold}` }] : [];
  });
}

/** The events come in order of time. */
export function timelineOf(recording: Recording): TimelineEvent[] {
  const { agents, data } = recording;
  const expectations = (data.failed_expectations ?? []).map(({ time, name, message }): TimelineEvent => {
    return { time: Math.min(time, recording.end), lane: "failure", text: `expectation failed: ${name}: ${message}` };
  });
  return [
    ...changesOf(recording.sublevels, (before, now) => differences(before, now, String, "loaded", "unloaded")),
    ...changesOf(recording.links, linkChanges),
    ...changesOf(recording.disabledLinks, (before, now, time) => switchedLinks(recording, before, now, time)),
    ...changesOf(recording.absentPieces, (before, now) =>
      differences(before, now, (name) => `piece ${name}`, "removed", "returned"),
    ),
    ...shapeEvents(recording.obstacles, obstacleName),
    ...shapeEvents(recording.modifiers, modifierName),
    ...data.frames.slice(1).flatMap((frame, i) => entityEvents(recording, frame, data.frames[i].time)),
    ...data.frames.flatMap((frame) => frame.events ?? []).map((event) => journeyEvent(agents[event.agent], event)),
    ...agents.flatMap((agent) => agent.needEvents.flatMap((event) => needEvent(agent, event))),
    ...agents.flatMap(holdEvents),
    ...expectations,
  ].sort((a, b) => a.time - b.time);
}
