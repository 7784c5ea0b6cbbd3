// The panel of facets.
import { amended, changed, element, filtersOf, kindName, link, number } from "./links.js";
import { thesaurusOf, toggle, valueName, withFilter, withValue } from "./links.js";

/** Rows with bars. `linkTo` makes a value's link around its content. */
function rows(name, buckets, linkTo) {
  const most = Math.max(...buckets.map((bucket) => bucket.count));
  const thesauri = new Set(name === "concept" ? buckets.map(({ value }) => thesaurusOf(value)) : []);
  return buckets.map(({ value, label, count }) => {
    const text = element("span", { class: "label", title: value }, valueName(name, label));
    const source = thesauri.size > 1 && element("small", {}, thesaurusOf(value));
    const row = linkTo(value, text, " ", source, source && " ", element("span", { class: "count" }, number(count)));
    row.style.setProperty("--share", `${(100 * count) / most}%`);
    return element("li", {}, row);
  });
}

// A link of the class "stay" changes only this panel, so the results keep their place.
function section(state, name, facet, title, control, ...content) {
  const expanded = state.getAll("more").includes(name);
  const resize = [`more:${name}`, { class: "plain stay" }, expanded ? "Show fewer" : "Show more"];
  return element(
    "section",
    { tabindex: "-1", "data-key": `section:${name}`, "aria-label": title },
    element("div", { class: "heading" }, element("h2", {}, title), control),
    ...content,
    (facet.more || expanded) && link(withValue(state, "more", name, !expanded), ...resize),
  );
}

const list = (name, items) => element("ul", { class: "facet", id: `facet-${name}` }, ...items);
const toggles = (state, name, { buckets }) => list(name, rows(name, buckets, (...row) => toggle(state, name, ...row)));

const flatSection = (state, name, facet) =>
  facet?.buckets.length && section(state, name, facet, kindName(name), null, toggles(state, name, facet));

/** The last value chosen is the place in the tree, and a click moves it up or down. */
function treeSection(state, name, facet, title) {
  if (!facet?.buckets.length && !facet?.path.length) return null;
  const here = state.getAll(name).at(-1);
  if (here && !facet.path.length) return section(state, name, facet, title, null, toggles(state, name, facet));
  const left = withFilter(state, name, here, false);
  const move = (value, ...children) =>
    link(withFilter(left, name, value, value !== here), `${name}:${value}`, { "aria-current": value === here }, ...children);
  const above = here && element("ul", { class: "facet path", id: `path-${name}` }, ...rows(name, facet.path, move));
  const top = here && link(left, `top:${name}`, { class: "plain" }, `All ${name}s`);
  return section(state, name, facet, title, top, above, list(name, rows(name, facet.buckets, move)));
}

function keywordSection(state, facet) {
  const choice = (next, name, classes, texts) => {
    const options = texts.map((text, on) =>
      link(next(state, { [name]: on && "1" }), text, { class: classes, "aria-current": state.has(name) === Boolean(on) }, text),
    );
    return element("div", { class: "switch" }, ...options);
  };
  const narrowed = state.get("q") || filtersOf(state).length;
  return section(
    state,
    "keyword",
    facet,
    "Keywords",
    narrowed && choice(amended, "typical", "stay", ["Common", "Typical"]),
    narrowed && state.has("typical") && element("p", {}, "More frequent in these documents than in the rest."),
    state.has("keyword") && choice(changed, "any", "refine", ["All chosen", "Any chosen"]),
    facet.buckets.length ? toggles(state, "keyword", facet) : element("p", {}, "None here."),
  );
}

export function facetSections(state, facets) {
  // A language that every document has narrows nothing.
  const isOfUse = ([name, facet]) => name !== "language" || facet.buckets.length > 1;
  return [
    treeSection(state, "topic", facets.topics, "Topics"),
    flatSection(state, "context", facets.context),
    treeSection(state, "concept", facets.concepts, "Concepts"),
    keywordSection(state, facets.keywords),
    ...Object.entries(facets.where).filter(isOfUse).map(([name, facet]) => flatSection(state, `where.${name}`, facet)),
  ].filter(Boolean);
}
