// Elements, and links to other states. Text only ever goes in as text nodes, never as markup.
export const number = new Intl.NumberFormat("en").format;

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

/** A copy of the state with these parameters set; an empty one is removed. */
export function amended(state, parameters) {
  const next = new URLSearchParams(state);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return next;
}

/** The same for another search, which starts on its first page. */
export const changed = (state, parameters) => amended(state, { page: "", doc: "", in: "", ...parameters });

export function withValue(state, name, value, on) {
  const next = amended(state, { [name]: "" });
  for (const other of state.getAll(name)) if (other !== value) next.append(name, other);
  if (on) next.append(name, value);
  return next;
}

export const withFilter = (state, name, value, on) => withValue(changed(state, {}), name, value, on);

/** The key finds a link again after it is drawn anew. */
export const link = (state, key, attributes, ...children) =>
  element("a", { href: `?${state}`, "data-key": key, ...attributes }, ...children);

/** A link that turns a filter on, or off if it is on. */
export function toggle(state, name, value, ...children) {
  const on = state.getAll(name).includes(value);
  return link(withFilter(state, name, value, !on), `${name}:${value}`, { "aria-current": on }, ...children);
}

const KINDS = ["topic", "keyword", "context", "concept"];

/** The state's filters as names and values, with those of one kind together. */
export function filtersOf(state) {
  const names = new Set([...KINDS, ...[...state.keys()].filter((name) => name.startsWith("where."))]);
  return [...names].flatMap((name) => state.getAll(name).filter(Boolean).map((value) => [name, value]));
}

export const kindName = (name) => name.replace(/^where\./, "").replaceAll("_", " ");
export const thesaurusOf = (concept) => concept.slice(0, Math.max(concept.indexOf(":"), 0));

const languages = new Intl.DisplayNames("en", { type: "language" });

export function valueName(name, value) {
  if (name === "context") return value.replaceAll("_", " ");
  if (name === "concept") return value.slice(value.indexOf(":") + 1);
  return name === "where.language" && /^[a-z]{2,3}$/.test(value) ? languages.of(value) : value;
}
