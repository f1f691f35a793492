import { button, choice } from "../../shared/controls";
import { html } from "../../shared/dom";
import { CurveEditor } from "./curve_editor";
import { addPart, changeType, partAt, renameNeed } from "./edits";
import { asName, asNumber, asPoint, choiceField, flagField, pairsField, textField, textInput } from "./inputs";
import { type Kind, needsOf, type Owner, type Part, partsOf, titleOf, typeOf } from "./parts";
import { builtInTypes, type Field, fieldsOf, isCustom, iterators, knownKeysOf, otherKeysOf } from "./schema";
import type { Edit, Session } from "./session";
import { spellString } from "./toml/scalars";
import { type Path, stringOf } from "./toml/tree";

type Retype = (type: string) => Edit;

/** Adds a part, and selects it. */
export function addButton(session: Session, owner: Owner, kind: Kind): HTMLButtonElement {
  const element = button(`+ ${kind}`, () => {
    session.edit((file) => addPart(file, owner.path, kind), [...owner.path, kind, partsOf(owner, kind).length]);
  });
  element.className = "add";
  element.disabled = owner.value.kind !== "table";
  return element;
}

/** The controls for the selected part. */
export class Form {
  readonly element = html("div", { class: "form" });
  private curve?: CurveEditor;

  constructor(private readonly session: Session) {}

  rebuild(): void {
    const part = partAt(this.session.file, this.session.state.selected);
    this.curve = undefined;
    this.element.replaceChildren(...(part === undefined ? this.fileControls() : this.partControls(part)));
  }

  /** Follows an edit that one of the controls is making. */
  refresh(): void {
    this.curve?.refresh();
  }

  private fileControls(): HTMLElement[] {
    const hint = html("p", { class: "note" }, "Select a box to edit it.");
    if ([...this.session.file.root.members.keys()].every((key) => key === "need")) return [hint];
    return [hint, pairsField(this.session, "unknown keys", [], { reserved: ["need"] })];
  }

  private partControls(part: Part): HTMLElement[] {
    if (part.value.kind !== "table") return [this.heading(part)];
    const controls = [this.heading(part), ...this.typeControls(part)];
    controls.push(...fieldsOf(part).flatMap((field) => this.fieldControls(part, field)));
    const reserved = knownKeysOf(part);
    if (isCustom(part)) {
      controls.push(pairsField(this.session, "parameters", part.path, { reserved, prepare: (file) => file }));
    } else if (otherKeysOf(part).length > 0) {
      controls.push(pairsField(this.session, "unknown keys", part.path, { reserved }));
    }
    if (part.kind === "action") controls.push(addButton(this.session, part, "requirement"));
    return controls;
  }

  private heading(part: Part): HTMLElement {
    const list = part.path.slice(0, -1);
    const mover = (label: string, to: number): HTMLElement => {
      const element = button(label, () => {
        this.session.edit((file) => file.move(list, part.index, to), [...list, to]);
      });
      element.disabled = this.session.file.get([...list, to]) === undefined;
      return element;
    };
    const remove = button("Remove", () => {
      this.session.edit((file) => file.remove(part.path), []);
    });
    const movers = [mover("Earlier", part.index - 1), mover("Later", part.index + 1)];
    return html("div", { class: "row" }, html("h3", {}, part.kind), ...movers, remove);
  }

  /** A choice among built-in types, and a name for a custom one, which is kept at `path`. */
  private typeChoice(label: string, path: Path, types: string[], type: string, to: Retype): HTMLElement[] {
    const at = types.indexOf(type);
    const select = choice(label, [...types, "custom…"], at < 0 ? types.length : at, (chosen) => {
      this.session.edit(to(types[chosen] ?? "custom"));
    });
    if (at >= 0) return [select];
    const name = textInput(this.session, "called", type, asName(path));
    return [select, html("label", { class: "field" }, html("span", {}, "called"), name)];
  }

  private typeControls(part: Part): HTMLElement[] {
    const types = builtInTypes[part.kind];
    if (types === undefined) return [];
    const to = (type: string): Edit => (file) => changeType(file, part, type);
    return this.typeChoice("type", [...part.path, "type"], [...types.keys()], typeOf(part), to);
  }

  private iteratorControls(path: Path): HTMLElement[] {
    const value = this.session.file.get(path);
    const isTable = value?.kind === "table";
    const typePath = isTable ? [...path, "type"] : path;
    const type = value === undefined ? iterators[0] : (stringOf(this.session.file.get(typePath)) ?? "");
    const to = (name: string): Edit => (file) => file.set(path, spellString(name));
    const controls = this.typeChoice("iterator", typePath, iterators, type, to);
    if (iterators.includes(type) && !(isTable && value.members.size > 1)) return controls;
    const prepare: Edit = (file) =>
      isTable ? file : file.set(path, `{ type = ${spellString(stringOf(file.get(path)) ?? "")} }`);
    return [...controls, pairsField(this.session, "iterator's parameters", path, { reserved: ["type"], prepare })];
  }

  private fieldControls(part: Part, { key, form, fallback = "", choices = [], initial }: Field): HTMLElement[] {
    const { session } = this;
    const path = [...part.path, key];
    switch (form) {
      case "name": {
        const rename = (typed: string): Edit => (file) => renameNeed(file, part.path, typed);
        return [textField(session, path, fallback, part.kind === "need" ? rename : asName(path), true)];
      }
      case "number":
      case "amount":
      case "positive":
        return [textField(session, path, fallback, asNumber(path))];
      case "point":
        return [textField(session, path, fallback, asPoint(path))];
      case "flag":
        return [flagField(session, path)];
      case "need":
        return [choiceField(session, path, fallback, needsOf(session.file.root).map(titleOf))];
      case "choice":
        return [choiceField(session, path, fallback, choices)];
      case "properties":
        return [pairsField(session, key, path, { prepare: (file) => file, optional: initial === undefined })];
      case "special":
        if (key === "iterator") return this.iteratorControls(path);
        this.curve = new CurveEditor(session, part.path);
        return [this.curve.element];
    }
  }
}
