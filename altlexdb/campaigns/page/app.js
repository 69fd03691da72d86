// The page: from the link to a set of tasks, and from the last answer to the code.

import { call } from "./api.js";
import { Draft } from "./draft.js";
import * as link from "./link.js";
import { TextView } from "./text.js";
import { WORDS } from "./words.js";

const $ = (id) => document.getElementById(id);
const view = new TextView($("text"));
const choices = [...document.getElementsByName("choice")];
let words, marking, set, draft, position, selection, dragging, submitting;

const answer = () => draft.answers[position];
const spans = () => answer()?.spans ?? [];
const working = () => !$("task").hidden && !submitting;

function translate(language) {
  words = WORDS[language] ?? WORDS.en;
  document.documentElement.lang = language;
  document.title = words.title;
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = words[element.dataset.word];
}

function showOnly(id) {
  for (const part of ["notice", "identify", "task", "finished"]) $(part).hidden = part !== id;
}

function notify(text) {
  $("notice").textContent = text;
  $("notice").hidden = false;
}

function complain(error) {
  notify(words.refused(error.message));
  $("notice").scrollIntoView();
}

async function start(renew = false) {
  await follow(await call("start", { worker: link.worker(), session: link.session(renew), label: link.label() }));
}

async function follow(reply) {
  if (reply.state === "qualified") return start();
  if (reply.state === "finished") return showCode(reply.code);
  if (reply.state !== "open") {
    showOnly("notice");
    return notify(words[reply.state]);
  }
  set = reply;
  draft = new Draft(set, complain);
  showOnly("task");
  const unanswered = draft.answers.indexOf(null);
  // After a reload, go back to the last task that has an answer: it may be only half done.
  turnTo(unanswered < 0 ? set.tasks.length - 1 : Math.max(unanswered - 1, 0));
}

function showCode(code) {
  showOnly("finished");
  $("about").hidden = true;
  $("code").textContent = code;
  const mturk = $("mturk");
  mturk.hidden = !link.mturkAddress();
  if (!mturk.hidden) {
    mturk.action = link.mturkAddress();
    mturk.elements.assignmentId.value = link.assignment;
    mturk.elements.surveycode.value = code;
  }
  $("prolific").hidden = !link.isProlific;
  if (link.isProlific) $("prolific").href = `https://app.prolific.com/submissions/complete?cc=${code}`;
  $("another").hidden = Boolean(link.assignment) || link.isProlific;
  $("thanks").focus();
}

function turnTo(next) {
  position = next;
  const task = set.tasks[position];
  view.show(task.text, task.language);
  $("about").hidden = false;
  if (marking && position > 0) $("about").open = false;
  $("question").textContent = task.question;
  $("count").textContent = words[set.quiz ? "quiz" : "task"](position + 1, set.tasks.length);
  draw();
  $("question").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function draw() {
  view.draw(marking ? spans() : [set.tasks[position].connective]);
  selection = null;
  $("marks").replaceChildren(...spans().map(chip));
  for (const choice of choices) choice.checked = choice.value === answer()?.choice;
  $("bar").value = draft.answers.filter(Boolean).length / set.tasks.length;
  $("nothing").setAttribute("aria-pressed", Boolean(answer()) && !spans().length);
  $("mark").disabled = true;
  $("undo").disabled = !draft.canUndo(position);
  $("back").disabled = position === 0;
  $("next").disabled = !answer();
  $("next").textContent = position === set.tasks.length - 1 ? words.finish : words.next;
}

function chip(span) {
  const [item, text, remove] = ["li", "span", "button"].map((tag) => document.createElement(tag));
  text.textContent = view.slice(span);
  remove.textContent = "×";
  remove.setAttribute("aria-label", words.remove(text.textContent));
  remove.onclick = () => {
    const left = spans().filter((other) => other !== span);
    change(left.length ? { spans: left } : null);
    $("question").focus({ preventScroll: true });
  };
  item.append(text, remove);
  return item;
}

function change(value) {
  if (!working()) return;
  draft.change(position, value);
  draw();
}

function mark(span) {
  if (!span || spans().some((other) => other[0] === span[0] && other[1] === span[1])) return;
  change({ spans: [...spans(), span].sort((a, b) => a[0] - b[0] || a[1] - b[1]) });
}

function toggleNothing() {
  change(answer() && !spans().length ? null : { spans: [] });
}

function undo() {
  if (!working()) return;
  draft.undo(position);
  draw();
}

async function goOn() {
  if (!working() || !answer()) return;
  if (position < set.tasks.length - 1) return turnTo(position + 1);
  if (draft.answers.includes(null)) return turnTo(draft.answers.indexOf(null));
  submitting = $("next").disabled = true;
  await draft.submit().then(follow).catch(complain);
  submitting = false;
  $("next").disabled = !answer();
}

function onKey(event) {
  if (!working() || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const command = event.ctrlKey || event.metaKey;
  const onControl = event.target.closest("button, summary");
  if (key === "Enter" && (command || !(marking || onControl))) goOn();
  else if (command && key === "z") undo();
  else if (command) return;
  else if (!marking && choices[key - 1]) change({ choice: choices[key - 1].value });
  else if (!marking) return;
  else if (key === "Enter" && !onControl) mark(view.selected());
  else if (key.startsWith("Arrow")) {
    $("text").focus({ preventScroll: true });
    view.move(key, event.shiftKey);
  } else if (key === "c") view.switchGrain();
  else if (key === "n") toggleNothing();
  else return;
  event.preventDefault();
}

function listenForSelections() {
  // A mouse marks on release. A finger adjusts the selection's handles first, and then taps the button.
  $("text").onpointerdown = (event) => (dragging = event.pointerType === "mouse" && event.button === 0);
  document.onmouseup = () => {
    if (dragging) mark(view.selected());
    dragging = false;
  };
  let forgetting;
  document.onselectionchange = () => {
    if (!working()) return;
    const span = view.selected();
    const keep = () => {
      selection = span;
      $("mark").disabled = !span;
      $("spoken").textContent = span ? view.slice(span) : "";
    };
    clearTimeout(forgetting);
    // On a phone, the tap on the button clears the selection just before the click arrives.
    if (span) keep();
    else forgetting = setTimeout(keep, 500);
  };
  $("mark").onclick = () => mark(selection);
}

async function main() {
  translate("en");
  const campaign = await call("campaign");
  translate(campaign.language);
  marking = campaign.kind === "spans";
  $("instructions").textContent = campaign.instructions;
  $("how").textContent = marking ? words.howSpans : "";
  $("keys").textContent = marking ? words.keysSpans : words.keysConnectives;
  $("about").hidden = false;
  $("tools").hidden = !marking;
  $("choices").hidden = marking;

  if (marking) listenForSelections();
  document.onkeydown = onKey;
  for (const choice of choices) choice.onchange = () => change({ choice: choice.value });
  $("undo").onclick = undo;
  $("nothing").onclick = toggleNothing;
  $("back").onclick = () => working() && turnTo(position - 1);
  $("next").onclick = goOn;
  $("another").onclick = () => start(true).catch(complain);
  $("identify").onsubmit = (event) => {
    event.preventDefault();
    link.putInLink("worker", $("worker").value);
    if (link.worker()) start().catch(complain);
  };

  if (link.isPreview) notify(words.preview);
  else if (link.worker()) await start();
  else showOnly("identify");
}

main().catch(complain);
