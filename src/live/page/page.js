/* The examinee's page. The server knows where everybody stands, so the page keeps only its token, and asks. */

import { languages } from "./texts.js";

/**
 * @typedef {import("./texts.js").Texts} Texts
 * @typedef {keyof Texts["labels"]} Label
 * @typedef {keyof Texts["problems"]} Problem
 * @typedef {keyof Texts["notices"]} Notice
 *
 * @typedef {object} Reply The members of all replies, each of which has some of them: see docs/live-api.md.
 * @property {string} [error] "offline" where none came.
 * @property {string} token
 * @property {string} name
 * @property {string} title
 * @property {boolean} done
 * @property {Notice} reason
 * @property {string} item
 * @property {number} answered
 * @property {number} most
 * @property {number} [seconds_left]
 * @property {string} [text_html]
 * @property {string[]} choices_html
 */

const POLL_MS = 4000;
const RETRY_MS = 1500;
const PATIENCE_MS = 30000;

/** What the page shows. */
const state = {
  language: "en",
  /** @type {"join" | "question" | Notice | null} */
  view: null,
  /** @type {Problem | null} */
  problem: null,
  /** @type {Reply | null} The question that is on the page. */
  question: null,
  /** @type {{item: string, choice: number} | null} An answer that the server has yet to acknowledge. */
  unsent: null,
  /** @type {number | null} When the time is up, by performance.now(). */
  deadline: null,
  isOffline: false,
  isJoining: false,
};

/** Counts the requests about questions. Only the reply to the latest is heeded. */
let latestRequest = 0;
let pollTimer = 0;

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLInputElement} */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));
/** @type {() => HTMLInputElement[]} */
const radios = () => Array.from(element("choices").querySelectorAll("input"));

/**
 * Stands in for the browser's storage where that is forbidden. It lasts until a reload.
 * @type {Map<string, string>}
 */
const memory = new Map();

/** @type {(key: string) => string} */
function recall(key) {
  try {
    return memory.get(key) || localStorage.getItem(key) || "";
  } catch (error) {
    return "";
  }
}

/** @type {(key: string, value: string) => void} */
function remember(key, value) {
  memory.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch (error) {
    // The memory serves.
  }
}

/** @type {(path: string, body: object | null) => Promise<Reply>} */
async function request(path, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);

  try {
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Authorization": `Bearer ${recall("token")}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: patience.signal,
    });
    return await response.json();
  } catch (error) {
    return /** @type {Reply} */ ({ error: "offline" });
  } finally {
    clearTimeout(timer);
  }
}

/* Showing */

/**
 * A screen reader speaks a live region whenever it is set, so only a change is.
 * @type {(id: string, text: string) => void}
 */
function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function showTime() {
  const labels = languages[state.language].labels;
  const seconds = state.deadline === null ? Infinity : Math.max(0, Math.ceil((state.deadline - performance.now()) / 1000));
  const isShown = state.view === "question" && seconds < Infinity;

  element("time").hidden = !isShown;
  element("time").title = labels.timeLeft;
  element("time").classList.toggle("short", seconds <= 60);
  say("time", isShown ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "");
  say("announcement", isShown && seconds <= 60 ? labels.lastMinute : "");
}

function show() {
  const texts = languages[state.language];
  const { view, question, problem } = state;
  const notice = view === "join" || view === "question" ? null : view;
  const isAboutCode = problem === "wrong-code";

  document.documentElement.lang = state.language;
  element("language").setAttribute("aria-label", texts.labels.language);
  document.querySelectorAll("[data-text]").forEach((label) => {
    label.textContent = texts.labels[/** @type {Label} */ (label.getAttribute("data-text"))];
  });
  document.title = recall("title") || "Tailor";
  say("title", document.title);
  say("examinee", view === "join" ? "" : recall("name"));
  say("banner", state.isOffline ? texts.labels[state.unsent ? "unsent" : "offline"] : "");

  element("join").hidden = view !== "join";
  say("join-problem", problem ? texts.problems[problem] : "");
  element("code").setAttribute("aria-invalid", String(isAboutCode));
  element("name").setAttribute("aria-invalid", String(["bad-name", "name-taken", "not-on-roster"].includes(problem || "")));
  element("start").setAttribute("aria-disabled", String(state.isJoining));

  element("question").hidden = view !== "question";
  element("send").setAttribute("aria-disabled", String(state.unsent !== null || !radios().some((radio) => radio.checked)));
  if (question) {
    say("number", texts.number(question.answered + 1, question.most));
    /** @type {HTMLProgressElement} */ (element("progress")).value = question.answered / question.most;
  }

  element("notice").hidden = notice === null;
  if (notice) {
    element("notice").classList.toggle("over", notice !== "paused" && notice !== "not-stored");
    say("notice-heading", texts.notices[notice][0]);
    say("notice-text", texts.notices[notice][1]);
  }
  showTime();
}

/**
 * Moves to a view. The focus goes to its heading if there is anything new to read there.
 * @type {(view: "join" | "question" | Notice, hasNewQuestion?: boolean) => void}
 */
function goTo(view, hasNewQuestion = false) {
  const isNew = view !== state.view || hasNewQuestion;

  state.view = view;
  show();
  if (isNew) {
    element(view === "join" ? "join-heading" : view === "question" ? "number" : "notice-heading").focus();
    window.scrollTo(0, 0);
  }
}

/**
 * The server's HTML has no scripts, links or addresses.
 * @type {(text: string, choices: string[]) => void}
 */
function layOut(text, choices) {
  const template = /** @type {HTMLTemplateElement} */ (element("choice"));

  element("text").innerHTML = text;
  element("choices").textContent = "";
  say("answer-problem", "");
  choices.forEach((choice, place) => {
    const label = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));

    label.children[1].textContent = String.fromCharCode("A".charCodeAt(0) + place);
    label.children[2].innerHTML = choice;
    element("choices").append(label);
  });
}

/* Following the server */

/** @type {(problem: Problem | null) => void} */
function signOut(problem) {
  input("name").value = problem ? recall("name") : "";
  // The code that was used here is of no more use, unlike one that came with a new address.
  if (problem && state.view !== null) input("code").value = "";
  ["token", "name", "title"].forEach((key) => remember(key, ""));
  Object.assign(state, { problem, question: null, unsent: null });
  goTo("join");
}

/** @type {(reply: Reply) => void} */
function takeQuestion(reply) {
  if (reply.text_html !== undefined) layOut(reply.text_html, reply.choices_html);
  state.question = reply;
  state.deadline = reply.seconds_left === undefined ? null : performance.now() + 1000 * reply.seconds_left;
  goTo("question", reply.text_html !== undefined);
}

/** Sends the unsent answer, or else asks what is new, and keeps on doing so until the test is over. */
async function follow() {
  const number = ++latestRequest;
  const shown = state.question ? `?shown=${encodeURIComponent(state.question.item)}` : "";

  clearTimeout(pollTimer);
  const reply = await request(state.unsent ? "answer" : `question${shown}`, state.unsent);
  if (number !== latestRequest) return;

  state.isOffline = reply.error === "offline" || reply.error === "stopped";
  if (state.isOffline) {
    show();
  } else if (reply.error === "unknown-token") {
    signOut("unknown-token");
    return;
  } else if (reply.error === "paused" || reply.error === "not-stored") {
    goTo(reply.error);
  } else if (reply.error) {
    // The question was withdrawn, or the test is over. The next reply says which.
    Object.assign(state, { question: null, unsent: null });
  } else {
    state.unsent = null;
    remember("title", reply.title);
    if (reply.done) {
      goTo(reply.reason);
      return;
    }
    takeQuestion(reply);
  }
  pollTimer = window.setTimeout(follow, reply.error === "not-asked" ? 0 : reply.error ? RETRY_MS : POLL_MS);
}

/* What the examinee does */

/**
 * With the same nonce, a join whose reply was lost can be repeated.
 * @type {(event: Event) => Promise<void>}
 */
async function join(event) {
  event.preventDefault();
  if (state.isJoining) return;

  remember("nonce", recall("nonce") || crypto.getRandomValues(new Uint32Array(4)).join("-"));
  Object.assign(state, { isJoining: true, problem: null });
  show();
  const reply = await request("join", { code: input("code").value, name: input("name").value, nonce: recall("nonce") });
  state.isJoining = false;

  if (reply.error) {
    state.problem = reply.error in languages.en.problems ? /** @type {Problem} */ (reply.error) : "offline";
    show();
    input(reply.error === "wrong-code" ? "code" : "name").focus();
    return;
  }
  Object.entries({ token: reply.token, name: reply.name, title: reply.title, nonce: "" }).forEach(([key, value]) => remember(key, value));
  await follow();
}

/** @type {(event: Event) => void} */
function send(event) {
  const choice = radios().findIndex((radio) => radio.checked);

  event.preventDefault();
  if (state.unsent || !state.question) return;

  say("answer-problem", choice < 0 ? languages[state.language].labels.choose : "");
  if (choice < 0) return;

  state.unsent = { item: state.question.item, choice };
  radios().forEach((radio) => { radio.disabled = !radio.checked; });
  show();
  follow();
}

/**
 * A letter picks its choice, and Enter sends it.
 * @type {(event: KeyboardEvent) => void}
 */
function pressKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey || event.repeat) return;

  const radio = /^[a-z]$/i.test(event.key) && radios()[event.key.toUpperCase().charCodeAt(0) - "A".charCodeAt(0)];
  if (radio) {
    radio.click();
    radio.focus();
  }
}

function offerLanguages() {
  const menu = /** @type {HTMLSelectElement} */ (element("language"));
  const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];

  Object.entries(languages).forEach(([code, texts]) => {
    menu.add(Object.assign(new Option(texts.languageName, code), { lang: code }));
  });
  menu.value = state.language = wanted.find((code) => code in languages) || "en";
  menu.addEventListener("change", () => {
    state.language = menu.value;
    remember("language", menu.value);
    show();
  });
}

/** A phone that was asleep or out of reach catches up at once. */
function wake() {
  if (state.view === "question" && !document.hidden) follow();
}

offerLanguages();
input("code").value = location.hash.slice(1);
element("join").addEventListener("submit", join);
element("question").addEventListener("submit", send);
element("question").addEventListener("keydown", pressKey);
element("question").addEventListener("change", () => {
  say("answer-problem", "");
  show();
});
element("leave").addEventListener("click", () => signOut(null));
document.addEventListener("visibilitychange", wake);
window.addEventListener("online", wake);
window.setInterval(showTime, 250);

if (recall("token")) {
  show();
  follow();
} else {
  goTo("join");
}
