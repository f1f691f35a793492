// The C++ reader's schema, as `needs_schema_json` gives it. libnav/authoring/needs/schema.h explains the fields.

/** The kinds of table in a needs file. Each is also the key of its list. */
export type Kind = "need" | "method" | "action" | "requirement" | "effect";

type NumberForm = "number" | "amount" | "positive";

export interface KeySchema {
  name: string;
  form: NumberForm | "name" | "need" | "flag" | "point" | "properties" | "choice" | "curve" | "iterator" | "tables";
  fallback: number | null;
  hint: string;
  /** This is empty unless the key is required. */
  initial: string;
  not_below: string;
  choices: string[];
}

export interface TypeSchema {
  name: string;
  keys: KeySchema[];
  dependencies: { given: string[]; wanted: string[]; message: string }[];
  item: "none" | "needs" | "takes" | "chooses" | "may_choose";
  item_unless: string;
  without_item: string;
}

export interface Schema {
  keys: Record<Kind, KeySchema[]>;
  types: Partial<Record<Kind, TypeSchema[]>>;
  iterators: string[];
  least_weight: number;
  deepest_property: number;
}

/** The page sets this through `useSchema` before it shows a flowchart. */
export let schema: Schema;

export function useSchema(given: Schema): void {
  schema = given;
}
