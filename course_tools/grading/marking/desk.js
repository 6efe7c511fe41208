// The marking screen. Python sends HTML that is already safe, and is told what was typed for which answer.

const LAYOUT = `
  <header>
    <select aria-label="Question"></select>
    <button class="previous">← Previous</button><span class="position"></span><button class="next">Next →</button>
    <span class="news" role="status"></span>
    <span class="conflict" hidden>
      <button class="overwrite">Replace their mark with mine</button> <button class="discard">Keep their mark</button>
    </span>
  </header>
  <p class="warning concern" role="alert" hidden></p>
  <div class="sides"><section class="answer" tabindex="0" aria-label="The student's answer"></section>
    <section class="rubric" tabindex="0" aria-label="Rubric"></section></div>
  <div class="form">
    <label>Points <input inputmode="decimal" size="4"> of <span class="max-points"></span></label>
    <textarea rows="2" aria-label="Comment" placeholder="Comment for the student"></textarea>
    <button class="save">Save and go on</button>
  </div>
  <div class="comments"></div>
  <p class="aside">Enter: save, and go to the next unmarked answer. Page Up and Page Down: previous and next answer.
    Alt+1 to Alt+9: reuse a comment. Shift+Enter: a new line in the comment.</p>`;
const PAUSE_BEFORE_SAVING = 600; // milliseconds
const PAUSE_BEFORE_REPORTS = 2000;
const DRAFT = "course-mark-draft";

/** @typedef {{ id: string, hasMoved: boolean, title: string, position: string, maxPoints: string, points: string,
 *   comment: string, comments: string[], unmarked: [string, number][], news: string }} MarkingView */

/** @param {{ model: any, el: HTMLElement }} widget */
function render({ model, el }) {
  el.className = "marking-desk";
  if (!model.get("view").title) {
    el.textContent = "There is nothing to mark in this folder.";
    return undefined;
  }
  el.innerHTML = LAYOUT;
  const part = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (el.querySelector(selector));
  const [points, comment, menu, news] = ["input", "textarea", "select", ".news"].map(part);
  let view = /** @type {MarkingView} */ (model.get("view"));
  let lastSent = ""; // the fields as Python last heard of them
  let isMoving = false; // until the next answer is shown, nothing that is typed may be taken for it
  let isOpening = true;
  let saveTimer = 0;
  let reportTimer = 0;

  const fields = () => JSON.stringify([points.value, comment.value]);

  /** @param {boolean} value */
  function setMoving(value) {
    isMoving = points.readOnly = comment.readOnly = value;
  }

  /** @param {string | null} go where to move after saving, or null to stay @param {boolean} overwrite */
  function send(go, overwrite = false) {
    clearTimeout(saveTimer);
    const hasChanged = fields() !== lastSent;
    if (isMoving || (!hasChanged && go === null)) return;
    lastSent = fields();
    setMoving(go !== null);
    model.send({ item_id: view.id, go, typed: hasChanged ? [points.value, comment.value] : null, overwrite });
    clearTimeout(reportTimer);
    reportTimer = setTimeout(() => model.send({ has_paused: true }), PAUSE_BEFORE_REPORTS);
  }

  /** @param {string} text @param {boolean} isProblem @param {boolean} isConflict */
  function tell(text, isProblem, isConflict = false) {
    news.textContent = text;
    news.classList.toggle("concern", isProblem);
    part(".conflict").hidden = !isConflict;
  }

  function saveAndGoOn() {
    if (points.value.trim()) send("unmarked");
    else if (!isMoving) tell("Enter the points first.", true);
  }

  // The draft is kept in this tab, so a reload loses nothing, not even the last half second of typing.
  function onTyping() {
    sessionStorage.setItem(DRAFT, JSON.stringify({ id: view.id, points: points.value, comment: comment.value }));
    clearTimeout(saveTimer);
    saveTimer = setTimeout(() => send(null), PAUSE_BEFORE_SAVING);
  }

  function restoreDraft() {
    const draft = JSON.parse(sessionStorage.getItem(DRAFT) ?? "{}");
    if (draft.id !== view.id) return;
    [points.value, comment.value] = [draft.points, draft.comment];
    if (fields() !== lastSent) tell("What you were typing is back. Press Enter to save it.", false);
  }

  /** @param {string | undefined} text */
  function reuse(text) {
    if (isMoving || !text) return;
    if (!comment.value.includes(text)) comment.value = `${comment.value}\n${text}`.trim();
    points.focus();
    onTyping();
  }

  /** @param {string} text @param {number} index */
  function commentButton(text, index) {
    const button = document.createElement("button");
    button.textContent = index < 9 ? `${index + 1}. ${text}` : text;
    button.title = text;
    button.onmousedown = (event) => event.preventDefault();
    button.onclick = () => reuse(text);
    return button;
  }

  function showProgress() {
    menu.replaceChildren(...view.unmarked.map(([title, n]) => new Option(`${title}: ${n} to mark`, title)));
    menu.value = view.title;
    part(".position").textContent = view.position;
    part(".comments").replaceChildren(...view.comments.map(commentButton));
    tell(view.news, false);
  }

  let rubricShown = "";
  function showAnswer() {
    const { student, rubric } = model.get("answer");
    part(".answer").innerHTML = student;
    part(".answer").scrollTop = 0;
    if (rubric !== rubricShown) part(".rubric").innerHTML = rubricShown = rubric; // or it would lose its scroll
    part(".max-points").textContent = view.maxPoints;
    [points.value, comment.value] = [view.points, view.comment];
    lastSent = fields();
    setMoving(false);
    points.focus();
    points.select();
  }

  // The browser would do this itself, but JupyterLab sometimes cancels a line break inside a cell.
  function addLine() {
    if (isMoving || document.activeElement !== comment) return;
    comment.setRangeText("\n", comment.selectionStart ?? 0, comment.selectionEnd ?? 0, "end");
    onTyping();
  }

  /** After a click on the answer or on a link, a digit is still meant for the points.
   * @param {KeyboardEvent} event */
  function startTypingPoints(event) {
    points.focus();
    points.select();
    event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!el.contains(/** @type {Node} */ (event.target))) return;
    const digit = /^Digit([1-9])$/.exec(event.code);
    const isInField = event.target === points || event.target === comment;
    if (event.key === "Enter" && event.shiftKey) addLine();
    else if (event.altKey && !event.ctrlKey && digit) reuse(view.comments[Number(digit[1]) - 1]);
    else if (event.key === "PageDown") send("next");
    else if (event.key === "PageUp") send("previous");
    else if (event.key === "Enter" && isInField && !event.isComposing) saveAndGoOn();
    else {
      if (!isInField && /^\d$/.test(event.key)) startTypingPoints(event);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  // JupyterLab listens for keys on the document, so we must listen before that, on the window.
  window.addEventListener("keydown", onKey, true);
  // This keeps JupyterLab from taking ordinary letters as commands. It only looks at the focused element.
  el.addEventListener("focusin", ({ target }) => /** @type {Element} */ (target).setAttribute("data-lm-suppress-shortcuts", ""));
  points.oninput = comment.oninput = onTyping;
  menu.onchange = () => send(menu.value);
  part(".save").onclick = saveAndGoOn;
  part(".previous").onclick = () => send("previous");
  part(".next").onclick = () => send("next");
  part(".overwrite").onclick = () => send("unmarked", true);
  part(".discard").onclick = () => {
    lastSent = fields();
    send("unmarked");
  };
  model.on("change:view", () => {
    view = model.get("view");
    showProgress();
    if (!view.hasMoved) return;
    showAnswer();
    if (isOpening) {
      isOpening = false;
      restoreDraft();
      setTimeout(() => {
        el.scrollIntoView();
        points.focus();
      }, 200); // once it is on the page
    } else sessionStorage.removeItem(DRAFT);
  });
  model.on("msg:custom", (/** @type {{ problem?: string, is_conflict?: boolean, warning?: string }} */ message) => {
    if (message.problem) {
      lastSent = ""; // what is in the fields has not been saved
      setMoving(false);
      menu.value = view.title;
      tell(message.problem, true, message.is_conflict);
    } else {
      part(".warning").textContent = message.warning ?? "";
      part(".warning").hidden = !message.warning;
    }
  });

  // After a reload, JupyterLab may show a screen that it saved a while ago. So ask for the present state.
  lastSent = fields();
  send("resume");
  return () => window.removeEventListener("keydown", onKey, true);
}

export default { render };
