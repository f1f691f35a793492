import "./player.css";

import { button } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Stage } from "../stage";

export interface Speeds {
  /** The speeds, in the player's units per second. */
  values: number[];
  names: string[];
}

/** A position from 0 to an end, with the controls that move it. */
export class Player {
  /** The row of buttons, to which a caller may add its own. */
  readonly buttons: HTMLElement;
  readonly scrubber: HTMLInputElement;
  readonly readout = html("output");
  private readonly toggle: HTMLButtonElement;
  private readonly speedList: HTMLSelectElement;
  private now = 0;
  private end = 0;
  private playing = false;

  /** `name` tells its scrubber from another player's. `show` is called for each new position. */
  constructor(
    private readonly stage: Stage,
    name: string,
    speeds: Speeds,
    private readonly show: (position: number) => void,
  ) {
    this.toggle = button("Play", () => {
      if (!this.playing && this.now === this.end) this.move(0);
      this.setPlaying(!this.playing);
    });
    this.toggle.classList.add("play");
    this.buttons = html("span", { class: "row" }, button("Start", () => this.seek(0)), this.toggle);
    this.buttons.append(button("End", () => this.seek(this.end)));
    this.speedList = html("select", { "aria-label": "Speed" }, ...speeds.names.map((text) => html("option", {}, text)));
    this.buttons.append(html("label", { class: "field" }, html("span", {}, "Speed"), this.speedList));
    this.scrubber = html("input", { type: "range", class: "scrubber", "aria-label": name, min: 0, step: "any" });
    this.scrubber.addEventListener("input", () => this.seek(this.scrubber.valueAsNumber));
    stage.animations.push((seconds) => {
      // A hidden tab gets no frames, and should not leap on when it is shown again.
      if (this.playing) this.move(this.now + Math.min(seconds, 1) * speeds.values[this.speedList.selectedIndex]);
      if (this.playing && this.now === this.end) this.setPlaying(false);
      return this.playing;
    });
  }

  get position(): number {
    return this.now;
  }

  /** Rewinds for a recording that runs to `end`. `speed` is an index into the speeds. */
  load(end: number, speed: number): void {
    this.speedList.selectedIndex = speed;
    this.end = end;
    this.scrubber.max = String(end);
    this.seek(0);
  }

  /** Moves to a position, and pauses. */
  seek(position: number): void {
    this.setPlaying(false);
    this.move(position);
  }

  private move(position: number): void {
    this.now = Math.min(Math.max(position, 0), this.end);
    this.scrubber.valueAsNumber = this.now;
    this.show(this.now);
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    this.toggle.textContent = playing ? "Pause" : "Play";
    this.stage.redraw();
  }
}
