// Elements are built and never parsed from markup, so users' text stays text.

export type Child = Node | string;
export type Attributes = Record<string, string | number>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function table(headings: Child[], rows: Child[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: Child[]): HTMLElement => html("tr", {}, ...cells.map((c) => html(tag, {}, c)));
  return html("table", {}, ...(headings.length > 0 ? [row("th", headings)] : []), ...rows.map((r) => row("td", r)));
}
