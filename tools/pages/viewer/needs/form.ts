import { button, choice } from "../../shared/controls";
import { html } from "../../shared/dom";
import { CurveEditor } from "./curve_editor";
import { addPart, changeType, partAt } from "./edits";
import { asName, asNumber, asPoint, choiceField, flagField, pairsField, textField, textInput } from "./inputs";
import { fieldsOf, isCustom, knownKeysOf, needsOf, otherKeysOf, type Owner, type Part, partsOf } from "./parts";
import { builtInType, titleOf, typeOf } from "./parts";
import type { Labels } from "./references";
import { type KeySchema, type Kind, schema } from "./schema";
import type { Edit, Session } from "./session";
import type { TomlDocument } from "./toml/document";
import { spellString } from "./toml/spelling";
import { type Path, stringOf } from "./toml/tree";

type Retype = (type: string) => Edit;

/** Makes a button that adds a part and selects it. */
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

  /** Redraws what depends on the field that is being edited, without rebuilding that field. */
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
    // The curve's editor is tall, so it goes below the other fields.
    const fields = fieldsOf(part).sort((a, b) => Number(a.form === "curve") - Number(b.form === "curve"));
    controls.push(...fields.flatMap((field) => this.fieldControls(part, field)));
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
    /** The needs' labels once this part has moved to a position, or is removed. */
    const labelsAfter = (to?: number): Labels => {
      const labels = [...this.session.state.labels];
      const own = part.kind === "need" ? labels.splice(part.index, 1) : [];
      if (to !== undefined) labels.splice(to, 0, ...own);
      return labels;
    };
    const mover = (label: string, to: number): HTMLElement => {
      const element = button(label, () => {
        this.session.edit((file) => file.move(list, part.index, to), [...list, to], labelsAfter(to));
      });
      element.disabled = this.session.file.get([...list, to]) === undefined;
      return element;
    };
    const remove = button("Remove", () => {
      this.session.edit((file) => file.remove(part.path), [], labelsAfter());
    });
    const movers = [mover("Earlier", part.index - 1), mover("Later", part.index + 1)];
    return html("div", { class: "row" }, html("h3", {}, part.kind), ...movers, remove);
  }

  /** Makes a choice among built-in types, and a field for a custom type's name, which is stored at `path`. */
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
    const types = schema.types[part.kind]?.map((type) => type.name);
    if (types === undefined) return [];
    const to = (type: string): Edit => (file) => changeType(file, part, type);
    return this.typeChoice("type", [...part.path, "type"], types, typeOf(part), to);
  }

  private iteratorControls(path: Path): HTMLElement[] {
    const { iterators } = schema;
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

  private fieldControls(part: Part, { name, form, fallback, hint, choices, initial }: KeySchema): HTMLElement[] {
    const { session } = this;
    const path = [...part.path, name];
    const placeholder = `${fallback ?? ""} ${hint}`.trim();
    switch (form) {
      case "name":
        return [textField(session, path, placeholder, asName(path), true)];
      case "number":
      case "amount":
      case "positive":
        return [textField(session, path, placeholder, asNumber(path))];
      case "point":
        return [textField(session, path, placeholder, asPoint(path))];
      case "flag": {
        const rules = builtInType(part.kind, typeOf(part))?.dependencies.filter(({ given }) => given.includes(name));
        const lacks = (file: TomlDocument): boolean =>
          (rules ?? []).some(({ wanted }) => wanted.every((key) => file.get([...part.path, key]) === undefined));
        return [flagField(session, path, lacks)];
      }
      case "need":
        return [choiceField(session, path, placeholder, needsOf(session.file.root).map(titleOf))];
      case "choice":
        return [choiceField(session, path, placeholder, choices)];
      case "properties":
        return [pairsField(session, name, path, { prepare: (file) => file, optional: initial === "" })];
      case "tables":
        return [];
      case "iterator":
        return this.iteratorControls(path);
      case "curve":
        this.curve = new CurveEditor(session, part.path);
        return [this.curve.element];
    }
  }
}
