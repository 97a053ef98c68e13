const paper = document.querySelector("main");
const card = byId("card");
const MARGIN = 8;
const TALL = 120;

let explained = null; // The symbol or marked span that the card stands beside.
let chosen = null; // The meaning whose uses are lit: { entry, uses, at, origin }.
let touched = false;

// The index in x_i is a symbol of its own, but says less than x_i if nothing describes it.
const targetOf = ({ target }) => target.closest("[data-m][tabindex], mark") ?? target.closest("[data-m]");
const entryOf = (symbol) => byId(`m${symbol.dataset.m}`);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const copies = (nodes) => [...nodes].map((node) => node.cloneNode(true));

function explain(target) {
  if (target === explained) return;
  explained?.removeAttribute("aria-describedby");
  explained = target;
  card.hidden = !target;
  if (!target) return;
  target.setAttribute("aria-describedby", "card");
  card.replaceChildren(...(target.dataset.m ? meaningOf(target) : [target.dataset.note]));
  placeCard();
}

function meaningOf(symbol) {
  const entry = entryOf(symbol);
  const parts = [element("div", { className: entry.className })];
  parts[0].append(...copies(entry.children));
  if ("inherited" in symbol.dataset) parts.push(element("p", { textContent: "Inherited from this related symbol" }));
  if (touched) {
    const textContent = entry.matches(".unknown") ? "Go to first use" : "Go to definition";
    parts.push(element("button", { textContent, onclick: () => choose(entry, symbol) }));
  }
  return parts;
}

function placeCard() {
  const box = explained.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = card;
  const widest = document.documentElement.clientWidth - width - MARGIN;
  // The card leaves the whole formula in view, unless that would take it far from the symbol.
  const formula = explained.closest("math")?.getBoundingClientRect();
  const { top, bottom } = formula && formula.height < TALL ? formula : box;
  const above = top - height - MARGIN;
  card.style.left = `${Math.max(MARGIN, Math.min(box.left + (box.width - width) / 2, widest))}px`;
  card.style.top = `${above >= MARGIN ? above : bottom + MARGIN}px`;
}

function reveal(target) {
  const centre = () => target.scrollIntoView({ block: "center", inline: "nearest" });
  centre();
  // Text that was out of sight gets its true height only now, which can move the target.
  requestAnimationFrame(() => requestAnimationFrame(centre));
  target.focus({ preventScroll: true });
  explain(null);
}

function choose(entry, origin) {
  clear();
  const uses = [...paper.querySelectorAll(`[data-m="${entry.id.slice(1)}"]`)];
  const definition = uses.findIndex((use) => "definition" in use.dataset);
  chosen = { entry, uses, at: Math.max(definition, 0), origin };
  for (const use of uses) use.classList.add("lit");
  entry.ariaCurrent = "true";
  entry.scrollIntoView({ block: "nearest" });
  const [symbol, description] = copies(entry.querySelectorAll(".symbol, .description"));
  byId("chosen").replaceChildren(symbol, " ", description);
  byId("back").hidden = !origin;
  byId("stepper").hidden = !uses.length;
  openGlossary(false);
  if (uses.length) step(0);
  else reveal(byId(entry.hash.slice(1)));
}

function step(by) {
  if (!chosen?.uses.length) return;
  const { uses } = chosen;
  uses[chosen.at].classList.remove("current");
  chosen.at = (chosen.at + by + uses.length) % uses.length;
  uses[chosen.at].classList.add("current");
  byId("position").value = `${chosen.at + 1} of ${uses.length}`;
  reveal(uses[chosen.at]);
}

function back() {
  if (!chosen?.origin) return;
  step(chosen.uses.indexOf(chosen.origin) - chosen.at);
}

function clear() {
  explain(null);
  if (!chosen) return;
  for (const use of chosen.uses) use.classList.remove("lit", "current");
  chosen.entry.removeAttribute("aria-current");
  byId("stepper").hidden = true;
  chosen = null;
}

function openGlossary(open) {
  byId("toggle").ariaExpanded = String(open);
}

document.addEventListener("pointerdown", (event) => (touched = event.pointerType !== "mouse"));
document.addEventListener("keydown", () => (touched = false));
document.addEventListener("scroll", () => explained && placeCard(), { capture: true, passive: true });
document.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || card.contains(event.target)) return;
  touched = false;
  explain(targetOf(event));
});
paper.addEventListener("focusin", (event) => touched || explain(targetOf(event)));
paper.addEventListener("focusout", () => touched || explain(null));

// A finger cannot hover, so its first tap only shows the meaning.
paper.addEventListener("click", (event) => {
  const target = targetOf(event);
  openGlossary(false);
  if (target?.dataset.m && (!touched || target === explained)) choose(entryOf(target), target);
  else explain(target);
});
byId("glossary").addEventListener("click", (event) => {
  const entry = event.target.closest(".entry");
  if (!entry) return;
  event.preventDefault();
  choose(entry, null);
});
byId("toggle").addEventListener("click", ({ target }) => {
  explain(null);
  openGlossary(target.ariaExpanded === "false");
});

const next = () => step(1);
const previous = () => step(-1);
for (const [id, action] of Object.entries({ next, previous, back, clear })) byId(id).addEventListener("click", action);
onKey({
  n: next,
  p: previous,
  b: back,
  Enter: ({ target }) => target.dataset.m && choose(entryOf(target), target),
  Escape: () => {
    clear();
    openGlossary(false);
  },
  "/": (event) => {
    openGlossary(true);
    focusSearch(event);
  },
});
