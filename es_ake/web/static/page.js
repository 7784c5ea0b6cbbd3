// The URL is the page's whole state. Every control is a link to another state.
import { offerSuggestions } from "./suggestions.js";
import { changed, facetSections, filterChips, hitCards, number, pageLinks, withFilter } from "./views.js";

const byId = (id) => document.getElementById(id);
const currentState = () => new URLSearchParams(location.search);
let loading = new AbortController();
let facetsShown = null;

async function ask(question, state, signal) {
  const response = await fetch(`api/${question}?${state}`, { signal }).catch((error) => {
    throw signal.aborted ? error : new Error("The page's server does not answer. Is es-ake serve still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function notify(message) {
  byId("notice").textContent = message;
  byId("notice").hidden = !message;
}

/** Replace an element's content, keeping the keyboard on the same control or else near it. */
function fill(id, children) {
  const focused = byId(id).contains(document.activeElement) && document.activeElement.dataset.key;
  byId(id).replaceChildren(...children);
  if (!focused) return;
  const links = [...byId(id).querySelectorAll("a")];
  const near = id === "facets" ? links[0] : null;
  (links.find((link) => link.dataset.key === focused) ?? near ?? byId("results")).focus({ preventScroll: true });
}

async function showHits(state, signal) {
  const found = await ask("search", state, signal);
  // A filter that was typed into the URL takes the index's spelling, so that its facet shows as chosen.
  const filters = { keyword: found.query.keywords, context: found.query.contexts, topic: found.query.topics };
  for (const [name, values] of Object.entries(filters)) {
    if (values.every((value, position) => value === state.getAll(name)[position])) continue;
    state.delete(name);
    values.forEach((value) => state.append(name, value));
    history.replaceState(null, "", `?${state}`);
  }
  document.title = [found.query.text, ...found.query.topics, ...found.labels, found.index].filter(Boolean).join(" · ");
  byId("index").textContent = found.index;
  byId("status").textContent = `${number(found.total)} ${found.total === 1 ? "document" : "documents"}`;
  fill("filters", filterChips(state, found.labels));
  fill("hits", hitCards(state, found.hits));
  fill("pages", pageLinks(state, found.pages));
  const empty = found.total ? "There is no such page." : "Nothing found. Try fewer words, or remove a filter.";
  notify(found.hits.length ? "" : empty);
}

async function show() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const state = currentState();
  const unpaged = String(changed(state, {}));
  byId("text").value = state.get("q") ?? "";
  document.body.ariaBusy = "true";
  try {
    const hits = showHits(state, signal);
    const [facets] = await Promise.all([unpaged !== facetsShown && ask("facets", unpaged, signal), hits]);
    if (facets) fill("facets", facetSections(state, facets));
    facetsShown = unpaged;
  } catch (error) {
    if (signal.aborted) return;
    loading.abort();
    for (const id of ["status", "hits", "pages"]) fill(id, []);
    notify(error.message);
  }
  document.body.ariaBusy = "false";
}

function go(state, { toTop = true } = {}) {
  if (String(state) !== String(currentState())) history.pushState(null, "", `?${state}`);
  if (toTop) scrollTo(0, 0);
  show();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (link.closest("#pages")) byId("results").focus();
  go(new URLSearchParams(link.search), { toTop: !link.dataset.key?.startsWith("more") });
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("text") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("text").focus();
  byId("text").select();
});

byId("text").form.addEventListener("submit", (event) => {
  event.preventDefault();
  go(changed(currentState(), { q: byId("text").value.trim() }));
});

// A suggestion replaces the typed text, so it is counted without it.
const untyped = () => changed(currentState(), { q: "" });
offerSuggestions(byId("text"), byId("suggestions"), {
  find: async (prefix, signal) => (await ask("suggest", changed(untyped(), { prefix }), signal)).buckets,
  choose: (value) => go(withFilter(untyped(), "keyword", value, true)),
});

const wide = matchMedia("(min-width: 761px)");
const fitFacets = () => (byId("refine").open = wide.matches);
wide.addEventListener("change", fitFacets);
fitFacets();

addEventListener("popstate", show);
show();
