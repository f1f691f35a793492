import type { Annotations, LinkData } from "../level/data";
import type { LevelView } from "../level/level";
import type { Link, Modifier, Recording } from "./recording";

function modifierData({ min, max, cost, area, medium }: Modifier): Annotations["modifiers"][number] {
  return { volume: { min, max }, cost, area: area ?? "", medium: medium ?? "" };
}

function linkData({ name, from, to, ...link }: Link): LinkData {
  const cost = link.cost ?? Math.hypot(...from.map((value, axis) => to[axis] - value));
  const [action, ability] = [link.action ?? "", link.ability ?? ""];
  return { name, from, to, action, cost, ability, oneWay: link.one_way ?? false, enabled: link.enabled ?? true };
}

/** Keeps the level's pieces, modifiers and links as they were at a moment of the run. */
export class LevelEdits {
  private absent: string[];
  private modifiers: Modifier[];
  private links: Link[];

  constructor(
    private readonly level: LevelView,
    private readonly recording: Recording,
  ) {
    this.absent = recording.absentPieces.initial;
    this.modifiers = recording.modifiers.initial;
    this.links = recording.links.initial;
  }

  /** Only what differs from the last moment is set, so the user's switches stay until the run changes a piece. */
  show(time: number): void {
    const { recording } = this;
    const { pieces, markers } = this.level;
    const absent = recording.absentPieces.at(time);
    const modifiers = recording.modifiers.at(time);
    const links = recording.links.at(time);
    if (absent !== this.absent) pieces.showOnly(pieces.names.filter((name) => !absent.includes(name)));
    if (modifiers !== this.modifiers) markers.replace("modifiers", modifiers.map(modifierData));
    if (links !== this.links) markers.replace("links", links.map(linkData));
    [this.absent, this.modifiers, this.links] = [absent, modifiers, links];
  }
}
