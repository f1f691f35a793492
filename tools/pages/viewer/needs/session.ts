import { followNames, type Labels, labelsOf } from "./references";
import type { TomlDocument } from "./toml/document";
import type { Path } from "./toml/tree";

export interface State {
  file: TomlDocument;
  name: string;
  /** The path of the selected part, or an empty one. */
  selected: Path;
  labels: Labels;
  /** All the states that edits make of one opened file have the same value here. */
  origin: symbol;
}

export function firstState(file: TomlDocument, name: string, selected: Path = []): State {
  return { file, name, selected, labels: labelsOf(file), origin: Symbol(name) };
}

export type Edit = (file: TomlDocument) => TomlDocument;

/** The open file, and its history. */
export class Session {
  private readonly past: State[] = [];
  private future: State[] = [];
  private gesture?: object;

  /** `onChange` is told whether a control is being typed in or dragged, and so must not be rebuilt. */
  constructor(
    public state: State,
    private readonly onChange: (inGesture: boolean) => void,
  ) {}

  get file(): TomlDocument {
    return this.state.file;
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Shows a state, and forgets the history. */
  start(state: State): void {
    this.past.length = this.future.length = 0;
    this.show(state);
  }

  select(selected: Path): void {
    this.show({ ...this.state, selected });
  }

  /** Applies a change as one step to undo. */
  commit(change: Partial<State>): void {
    this.past.push(this.state);
    this.future = [];
    this.show({ ...this.state, ...change });
  }

  /** An edit that moves or removes a need must give `labels` in the needs' new order. */
  edit(edit: Edit, selected = this.state.selected, labels = this.state.labels): void {
    this.commit({ ...followNames(edit(this.file), labels), selected });
  }

  /**
   * A gesture is typing in one field, or one drag. Each edit of a gesture replaces the one before, so that the gesture
   * is one step to undo and half-typed text leaves no trace.
   */
  editInGesture(gesture: object, edit: Edit): void {
    const base = (gesture === this.gesture ? this.past.pop() : undefined) ?? this.state;
    const { file, labels } = followNames(edit(base.file), base.labels);
    const changed = file.text !== base.file.text;
    if (changed) {
      this.past.push(base);
      this.future = [];
    }
    this.state = { ...base, file, labels };
    this.gesture = changed ? gesture : undefined;
    this.onChange(true);
  }

  undo(): void {
    this.step(this.past, this.future);
  }

  redo(): void {
    this.step(this.future, this.past);
  }

  private step(from: State[], to: State[]): void {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.state);
    this.show(state);
  }

  private show(state: State): void {
    this.state = state;
    this.gesture = undefined;
    this.onChange(false);
  }
}
