// The URL is the page's whole state. Every control is a link to another state.
import { facetSections } from "./facets.js";
import { amended, changed, filtersOf, number, withFilter } from "./links.js";
import { backLink, documentParts, filterChips, hitCards, pageLinks } from "./results.js";
import { offerSuggestions } from "./suggestions.js";

const SLOW_MS = 700;
const RETRY_MS = 3000;
const byId = (id) => document.getElementById(id);
const currentState = () => new URLSearchParams(location.search);
const wide = matchMedia("(min-width: 761px)");
const box = byId("text");
let loading = new AbortController();
let facetsShown = {};
/** What to do if an answer is slow, since the last one must not pass for it. */
let waiting;

/** A failure that is `lasting` will not go away if we ask again. */
const failure = (message, lasting) => Object.assign(new Error(message), { lasting });

async function ask(question, state, signal) {
  const response = await fetch(`api/${question}?${state}`, { signal, redirect: "manual" }).catch(() => {
    throw failure("The page's server does not answer. Is es-ake serve still running?");
  });
  const answer = await response.json().catch(() => {
    throw failure("Something other than es-ake answered, such as a proxy. If it wants you to sign in, reload the page.");
  });
  if (!response.ok) throw failure(answer.error ?? `The answer was HTTP ${response.status}.`, response.status === 400);
  return answer;
}

function say(id, message) {
  // A screen reader would read the same words again at each new attempt.
  if (byId(id).textContent !== message) byId(id).textContent = message;
}

const withKey = (key, within = document) =>
  [...within.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);

/** Replace an element's content. The keyboard stays on the same control, or else on something that Enter ignores. */
function fill(id, children) {
  const focused = byId(id).contains(document.activeElement) && document.activeElement;
  const section = focused && focused.closest("section")?.dataset.key;
  byId(id).replaceChildren(...children);
  if (!focused) return;
  const same = withKey(focused.dataset.key, byId(id)) ?? withKey(section, byId(id));
  (same ?? byId("results")).focus({ preventScroll: true });
  if (same?.matches(":focus-visible")) same.scrollIntoView({ block: "nearest" });
}

function clear() {
  for (const id of ["hits", "pages", "facets"]) fill(id, []);
  say("explanation", "");
  facetsShown = {};
}

function whyNone(state, found) {
  if (found.empty) return `${found.index} has no documents yet.`;
  if (found.total) return "There is no such page.";
  return filtersOf(state).length ? "Nothing found. Try without a filter." : "Nothing found. Try other words.";
}

/** Each of these two gives whether the index is ready, so that there is no need to ask again. */
async function showResults(state, signal) {
  const unpaged = String(amended(state, { page: "" }));
  const counting = facetsShown.state === unpaged ? facetsShown.facets : ask("facets", unpaged, signal);
  Promise.resolve(counting).catch(() => {}); // It is awaited below, unless the search fails first.
  const found = await ask("search", state, signal);
  // A filter that was typed into the URL takes the index's spelling, so that its facet shows as chosen.
  const { text, keywords, any_keywords, contexts, topics } = found.query;
  for (const [name, values] of Object.entries({ keyword: [...keywords, ...any_keywords], context: contexts, topic: topics })) {
    if (values.every((value, position) => value === state.getAll(name)[position])) continue;
    state.delete(name);
    values.forEach((value) => state.append(name, value));
    history.replaceState(history.state, "", `?${state}`);
  }
  document.title = [text, ...topics, ...Object.values(found.labels), found.index].filter(Boolean).join(" · ");
  say("index", found.index);
  say("status", `${number(found.total)} ${found.total === 1 ? "document" : "documents"}`);
  say("explanation", found.explanation);
  say("notice", found.hits.length ? "" : whyNone(state, found));
  fill("filters", filterChips(state, found.labels));
  fill("hits", hitCards(state, found.hits));
  fill("pages", pageLinks(state, found.pages));
  waiting = () => fill("facets", []);
  const facets = await counting;
  fill("facets", facetSections(state, facets));
  const unenriched = found.total && !state.has("typical") && !facets.keywords.buckets.length;
  if (unenriched) say("explanation", `${found.explanation} These documents have no keywords yet.`.trim());
  facetsShown = found.empty || unenriched ? {} : { state: unpaged, facets };
  return !found.empty && !unenriched;
}

async function showDocument(state, signal) {
  const found = await ask("document", state, signal);
  document.title = `${found.hit.title.text || found.hit.id} · ${found.index}`;
  say("index", found.index);
  for (const id of ["status", "notice", "explanation"]) say(id, "");
  fill("document", documentParts(state, found));
  return true;
}

/** Draw the URL's state, and go back to a `place` in it. A `retry` leaves the page as it is until there is news. */
async function show({ place, retry } = {}) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const state = currentState();
  const reading = state.has("doc");
  waiting = () => {
    clear();
    say("notice", "");
    say("status", reading ? "Opening…" : "Searching…");
  };
  const slow = retry || setTimeout(() => signal.aborted || waiting(), SLOW_MS);
  if (!retry) {
    document.body.ariaBusy = "true";
    document.body.classList.toggle("reading", reading);
    fill("back", reading ? [backLink(state)] : []);
    fill("document", []);
  }
  const settled = await (reading ? showDocument : showResults)(state, signal).catch((error) => {
    if (signal.aborted) return true;
    clear();
    fill("filters", filterChips(state, {}));
    say("status", "");
    say("notice", error.message);
    return error.lasting;
  });
  if (!retry) clearTimeout(slow);
  if (signal.aborted) return;
  if (place) {
    withKey(place.key)?.focus({ preventScroll: true });
    scrollTo(0, place.top);
  }
  document.body.ariaBusy = "false";
  if (!settled) setTimeout(() => signal.aborted || show({ retry: true }), RETRY_MS);
}

function rememberPlace(control = document.activeElement) {
  if (document.body.ariaBusy === "true") return;
  history.replaceState({ ...history.state, place: { top: scrollY, key: control?.dataset.key } }, "");
}

/** `depth` counts the documents that were opened since the results, so that one link can lead back to them. */
function go(state, { from, stay } = {}) {
  rememberPlace(from);
  const earlier = currentState().has("doc") ? history.state?.depth : 0;
  const depth = state.has("doc") ? earlier + 1 : 0;
  if (String(state) !== String(currentState())) history.pushState({ depth }, "", `?${state}`);
  if (!stay) scrollTo(0, 0);
  show();
}

function arrive() {
  box.value = currentState().get("q") ?? "";
  show({ place: history.state?.place });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (link.dataset.key === "back" && history.state?.depth) return history.go(-history.state.depth);
  if (link.dataset.key === "home") box.value = "";
  go(new URLSearchParams(link.search), { from: link, stay: link.matches(".stay") });
  if (link.closest("main")) byId("results").focus({ preventScroll: true });
  // On a phone the panel would hide the results that it has just changed.
  if (!wide.matches && link.matches("#facets a:not(.stay, .refine)")) {
    byId("refine").open = false;
    byId("refine").firstElementChild.focus();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  box.focus();
  box.select();
});

const searched = () => currentState().get("q") ?? "";
const search = () => go(changed(currentState(), { q: box.value.trim() }));
box.addEventListener("input", () => !box.value && searched() && search());
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  facetsShown = {};
  search();
});

// A suggestion narrows the search already made, so it completes only what was typed after that.
const unsearched = (typed) => (typed.startsWith(`${searched()} `) ? typed.slice(searched().length).trimStart() : typed);
offerSuggestions(box, byId("suggestions"), {
  async find(typed, signal) {
    const prefix = unsearched(typed);
    return prefix ? (await ask("suggest", changed(currentState(), { prefix }), signal)).buckets : [];
  },
  choose(value) {
    box.value = searched();
    go(withFilter(currentState(), "keyword", value, true));
  },
});

const fitFacets = () => (byId("refine").open = wide.matches);
wide.addEventListener("change", fitFacets);
fitFacets();

// The browser would restore the place before the results are there.
history.scrollRestoration = "manual";
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(rememberPlace, 100);
});
addEventListener("beforeunload", () => rememberPlace());
addEventListener("popstate", arrive);
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault(); // A fragment would be one more step in the history.
  byId("results").focus();
});
arrive();
