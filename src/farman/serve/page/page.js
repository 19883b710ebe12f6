// Sends what is typed to the server, and shows the reply. Text only ever enters the page as text nodes.

import { Floor } from "./robot.js";

const HUES = [174, 32, 262, 340, 212, 96, 300, 8];
const $ = (selector) => document.querySelector(selector);
const input = $("#text");
const floor = new Floor($("canvas"));
let model;
let examples = [];
let asking = false;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const number = (amount) => Number(amount.toFixed(3)) || Number(amount.toPrecision(3));
const degrees = (radians) => `${Number(((radians * 180) / Math.PI).toFixed(1))}°`;
const percent = (share) => `${Math.round(share * 100)}%`;
const counted = (list, noun) => `${list.length} ${noun}${list.length === 1 ? "" : "s"}`;

async function call(path, body) {
  const token = sessionStorage.getItem("token");
  // A header holds bytes, so a token goes in it as UTF-8.
  const headers = token ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};
  const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(path, { headers, ...request }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  const { status } = response;
  throw Object.assign(new Error(reply.detail ?? `The server answered ${status}.`), { status });
}

function showError(message) {
  $("#error").textContent = message;
  $("#error").hidden = !message;
}

function describeValue({ value, text }) {
  if (typeof value === "string") return value === text ? "" : value;
  if ("x" in value) return `x ${number(value.x)}, y ${number(value.y)}`;
  const amount = `${number(value.amount)} ${value.unit ?? ""}`.trim();
  return value.unit === "rad" ? `${amount} (${degrees(value.amount)})` : amount;
}

function highlighted({ text, intent, slots }) {
  const characters = Array.from(text); // offsets count code points, and a string's own indices do not
  const parts = [];
  let done = 0;
  for (const slot of slots) {
    const box = element(
      "span",
      { className: "slot", title: `${percent(slot.confidence)} sure` },
      element("mark", {}, characters.slice(slot.start, slot.end).join("")),
      element("bdi", { className: "label" }, slot.role ? `${slot.label} (${slot.role})` : slot.label),
      element("bdi", { className: "value" }, describeValue(slot)),
    );
    box.style.setProperty("--hue", HUES[model.labels.indexOf(slot.label) % HUES.length]);
    parts.push(characters.slice(done, slot.start).join(""), box);
    done = slot.end;
  }
  parts.push(characters.slice(done).join(""));
  return element("p", { dir: "auto", className: intent === null ? "unsure" : "" }, ...parts);
}

function showSlots(parses) {
  $("#sentences").replaceChildren(...parses.map(highlighted));
  $("#no-slots").hidden = parses.some(({ slots }) => slots.length);
}

// One command shows its ranking. A chain of them shows the best intent of each.
function showIntents(parses) {
  const unsure = () => element("span", { className: "unsure" }, "Not understood");
  const names = parses.map(({ intent }) => (intent ? element("bdi", {}, intent) : unsure()));
  $("#intent").replaceChildren(...names.flatMap((name, place) => (place ? [" → ", name] : [name])));
  if (parses.some(({ intent }) => !intent)) {
    $("#intent").append(element("small", {}, "The model abstains. The bars are only its guesses."));
  }
  const rows = parses.flatMap(({ intent, ranking }) =>
    ranking.slice(0, parses.length > 1 ? 1 : undefined).map((row) => ({ ...row, chosen: row.intent === intent })),
  );
  // Rows are kept from one reply to the next, so that their bars slide.
  const list = $("#ranking");
  while (list.children.length > rows.length) list.lastChild.remove();
  while (list.children.length < rows.length) {
    const bar = element("span", { className: "bar" }, element("i", {}));
    list.append(element("li", {}, element("bdi", {}), bar, element("span", { className: "percent" })));
  }
  rows.forEach(({ intent, confidence, chosen }, place) => {
    const [name, bar, share] = list.children[place].children;
    list.children[place].classList.toggle("chosen", chosen);
    name.textContent = intent;
    bar.firstChild.style.width = share.textContent = percent(confidence);
  });
}

function describeStep(step) {
  switch (step.action) {
    case "move":
      return `${step.distance_m < 0 ? "Back" : "Forward"} ${Math.abs(step.distance_m)} m at ${step.speed_m_s} m/s`;
    case "turn":
      return `Turn ${step.angle_rad < 0 ? "right" : "left"} ${degrees(Math.abs(step.angle_rad))}`;
    case "goto":
      return `Go to (${step.x_m}, ${step.y_m})`;
    default:
      return "Stop";
  }
}

function showPlan({ text, refused, steps, assumed, motions }) {
  $("#refusal").hidden = !refused || !text.trim();
  $("#refusal").replaceChildren(element("b", {}, "The robot stays still."), refused ?? "");
  $("#steps").replaceChildren(...steps.map((step) => element("li", {}, describeStep(step))));
  $("#assumed").textContent = assumed.length ? `Assumed (${assumed.join("; ")})` : "";
  floor.show(motions);
}

function showCall(path, reply) {
  const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  const token = sessionStorage.getItem("token") ? ' -H "Authorization: Bearer $FARMAN_TOKEN"' : "";
  const body = JSON.stringify({ text: reply.text });
  $("#command").textContent = `curl ${quoted(new URL(path, location).href)}${token} -d ${quoted(body)}`;
  $("#reply").textContent = JSON.stringify(reply, null, 2);
}

function showExamples() {
  $("#examples").replaceChildren(
    ...examples.map((text) => element("button", { type: "button", dir: "auto", onclick: () => choose(text) }, text)),
  );
  markExample();
}

function markExample() {
  [...$("#examples").children].forEach((button, place) => (button.ariaPressed = examples[place] === input.value));
}

function keep() {
  if (input.value.trim() && !examples.includes(input.value)) examples.push(input.value);
  showExamples();
}

function choose(text) {
  input.value = text;
  ask();
}

// One question is out at a time, so an old reply never replaces a newer one.
async function ask() {
  markExample();
  if (asking) return;
  asking = true;
  const typed = input.value;
  const body = { text: typed.toWellFormed() };
  try {
    const path = model.robot ? "plan" : "parse";
    const reply = await call(path, body);
    const parses = reply.parses ?? [reply];
    $("#results").classList.toggle("empty", !typed.trim());
    showError("");
    showSlots(parses);
    if (model.intents.length) showIntents(parses);
    if (model.robot) showPlan(reply);
    showCall(path, reply);
  } catch (error) {
    $("#results").classList.add("empty");
    showError(error.message);
    if (model.robot) showPlan({ text: "", steps: [], assumed: [], motions: [] });
  }
  asking = false;
  if (input.value !== typed) ask();
}

function showModel() {
  const facts = [counted(model.intents, "intent"), counted(model.labels, "slot label")];
  const names = (title, list) =>
    list.length ? [element("b", {}, title), ...list.map((name) => element("bdi", {}, name))] : [];
  document.title = `${model.name} · farman`;
  $("#model").replaceChildren(element("b", { dir: "auto" }, model.name), ` · ${facts.join(" · ")}`);
  $("#known-intents").replaceChildren(...names("Intents", model.intents));
  $("#known-labels").replaceChildren(...names("Slots", model.labels));
  $("#intent-card").hidden = !model.intents.length;
  $("#slots-card").hidden = !model.labels.length;
  $("#robot-card").hidden = !model.robot;
  $("#more-examples").hidden = model.examples.length > 0;
  $("#known").open = model.examples.length === 0;
  input.lang = $("#sentences").lang = $("#examples").lang = model.language ?? "";
  examples = [...model.examples, ...model.intent_phrases];
  showExamples();
}

async function start() {
  try {
    model = await call("model");
  } catch (error) {
    const locked = error.status === 401;
    $("#unlock").hidden = !locked;
    showError(locked ? sessionStorage.getItem("token") && "That is not this server's token." : error.message);
    return $("#token").focus();
  }
  $("#unlock").hidden = true;
  $("main").hidden = false;
  showModel();
  choose(examples[0] ?? "");
  $("#examples").dir = getComputedStyle(input).direction;
  input.focus();
  input.select();
}

input.addEventListener("input", ask);
input.addEventListener("keydown", ({ key, isComposing }) => {
  if (isComposing) return;
  if (key === "Escape") choose("");
  if (key === "ArrowDown" || key === "ArrowUp") {
    keep();
    const place = examples.indexOf(input.value);
    const next = key === "ArrowDown" ? (place + 1) % examples.length : Math.max(place, 0) - 1;
    choose(examples.at(next) ?? input.value);
  }
});
$("#ask").addEventListener("submit", (event) => {
  event.preventDefault();
  keep();
  floor.play();
});
$("#replay").addEventListener("click", () => floor.play());
$("#unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("#token").value.trim());
  start();
});

// A token in the address is moved out of it, and so out of the history and of any link that is copied.
const given = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}
start();
