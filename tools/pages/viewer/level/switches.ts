import { button, checkbox } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Layout } from "../layout";

/** A section with a switch for each name. A lone name gets no section. */
export class Switches {
  readonly listeners: (() => void)[] = [];
  private readonly list: HTMLElement;

  /** The switches write to `states`. */
  constructor(
    layout: Layout,
    title: string,
    readonly names: string[],
    private readonly states: boolean[],
  ) {
    const boxes = names.map((name, at) =>
      checkbox(name, states[at], (checked) => this.set(states.map((on, other) => (other === at ? checked : on)))),
    );
    this.list = html("div", { class: "switches" }, ...boxes);
    const all = [button("All", () => this.showOnly(names)), button("None", () => this.showOnly([]))];
    if (names.length <= 1) return;
    layout.section(title).append(this.list, ...(names.length > 4 ? [html("div", { class: "row" }, ...all)] : []));
  }

  isOn(name: string): boolean {
    return this.states[this.names.indexOf(name)] ?? false;
  }

  showOnly(names: string[]): void {
    this.set(this.names.map((name) => names.includes(name)));
  }

  private set(wanted: boolean[]): void {
    if (wanted.every((on, at) => on === this.states[at])) return;
    Object.assign(this.states, wanted);
    this.list.querySelectorAll("input").forEach((input, at) => (input.checked = wanted[at]));
    for (const listener of this.listeners) listener();
  }
}
