// What every screen shares: the server, the header and footer, messages and dialogs.

export const $ = (selector) => document.querySelector(selector);
export const points = (value) => String(Math.round(value * 100 + 1e-6) / 100);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** An element. Strings among its children stay text, whoever wrote them. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const kbd = (key) => make("kbd", {}, key);
export const notice = (...children) => make("p", { className: "notice" }, ...children);
export const settled = (...children) => make("p", { className: "notice settled" }, ...children);
export const fill = (selector, children) =>
  $(selector).replaceChildren(...children.filter(Boolean));

/** Each change is a list that ends in the former value and the new one. */
export function historyTable(changes) {
  const cells = (change) => [...change.slice(0, -2), change.slice(-2).join(" → ")];
  const row = (change) => make("tr", {}, ...cells(change).map((text) => make("td", {}, text)));
  return changes.length ? make("table", {}, ...changes.map(row)) : "Nothing has been changed yet.";
}

/** A button that does what a key does. */
export function keyButton(key, label, shown = key.toUpperCase()) {
  const button = make("button", {}, kbd(shown), ` ${label}`);
  button.dataset.key = key;
  return button;
}

export const app = {
  lab: "",
  questions: [],
  students: new Map(), // id: [number, name]
  attention: [],
  hideNames: false,
  screen: null, // its `keys` say what each key does, and `draw` shows it anew
  tab: "",
  back: null, // returns to the answer from which a hand-in was opened
};

sessionStorage.page ??= crypto.randomUUID();

export async function ask(action, request = {}) {
  const xsrf = document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? "";
  let response, reply;
  try {
    response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-XSRFToken": xsrf },
      body: JSON.stringify({
        who: $("#who").value.trim() || "?",
        lab: app.lab,
        page: sessionStorage.page,
        ...request,
      }),
    });
    reply = await response.json();
  } catch {
    throw new Error("The server does not answer. Start `cardlab mark` again, then try once more.");
  }
  if (response.status === 403) {
    throw new Error("You are logged out. Open the address that `cardlab mark` printed.");
  }
  if (!response.ok) throw Object.assign(new Error(reply.message), { status: response.status });
  app.attention = reply.attention;
  if (reply.trouble) say(reply.trouble, "warning");
  return reply;
}

export function nameOf(student) {
  const [number, name] = app.students.get(student) ?? ["who came late", student];
  if (app.hideNames) return `Student ${number}`;
  return name === student ? name : `${name} (${student})`;
}

export function say(text, className = "") {
  Object.assign($("#status"), { textContent: text, className });
}

/** A failure, which stays in sight until something else succeeds. */
export function alarm(...children) {
  fill("#alert", children);
  $("#alert").hidden = !children.length;
}

export function showScreen(id, screen, hints) {
  app.screen = screen;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  $(`#${id} section`).focus(); // so that Space and Page Down scroll it
  const back = app.back && !screen.student ? [["t", "back"]] : [];
  fill(
    "#keys",
    [...hints, ...back, ["u", "undo"], ["?", "all keys"]].map((hint) => keyButton(...hint)),
  );
  $("#names").replaceChildren(app.hideNames ? "Show names " : "Hide names ", kbd("N"));
  const tab = (id, ...children) => {
    const button = make("button", { ariaCurrent: String(id === app.tab) }, ...children);
    button.dataset.tab = id;
    return button;
  };
  fill("#tabs", [
    ...app.questions.map(({ id, marked, answers }) =>
      tab(
        id,
        `${id} `,
        make("small", {}, `${marked}/${answers}`),
        make("progress", { max: answers || 1, value: marked }),
      ),
    ),
    tab("", "Needs attention ", make("small", {}, String(app.attention.length))),
  ]);
}

/** Batches of changes that this page can take back, the latest last. */
export const undoable = {
  read: () => JSON.parse(sessionStorage[`undo ${app.lab}`] ?? "[]"),
  write: (batches) => (sessionStorage[`undo ${app.lab}`] = JSON.stringify(batches)),
  add: (batch) => batch && undoable.write([...undoable.read(), batch]),
};

/**
 * A form over the page. It stays open, with what was typed, while `submit` fails or returns
 * a message. After that, `then` runs as a key's action would.
 */
export function dialog(title, children, label, submit, then) {
  const box = $("dialog");
  const message = make("p", { role: "alert" });
  const buttons = make(
    "p",
    { className: "buttons" },
    make("button", { type: "button", onclick: () => box.close() }, "Close ", kbd("Esc")),
    submit && make("button", { className: "main" }, label),
  );
  const form = make("form", {}, make("h1", {}, title), ...children, message, buttons);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    message.textContent = "Working…";
    try {
      message.textContent = (await submit()) ?? "";
    } catch (error) {
      message.textContent = `Not done. ${error.message}`;
    }
    form.ariaBusy = null;
    if (!message.textContent) {
      box.close();
      run(then);
    }
  };
  box.replaceChildren(form);
  box.showModal();
  return form;
}

/** Keys that are pressed while an action waits for the server. They count once it succeeds. */
export const typedAhead = { keys: null, replay: () => {} };

export async function run(action) {
  typedAhead.keys = [];
  document.body.ariaBusy = "true";
  try {
    const waiting = action();
    if (waiting instanceof Promise) {
      await waiting;
      alarm();
    }
  } catch (error) {
    typedAhead.keys = [];
    say("");
    alarm(error.message, ...(error.choices ?? []));
  }
  const keys = typedAhead.keys;
  typedAhead.keys = document.body.ariaBusy = null;
  keys.forEach(typedAhead.replay);
}
