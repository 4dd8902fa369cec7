// A small single-page app with one URL, for the tests.

/** @typedef {{id: number, title: string, owner: string, notes?: string}} Chore */

const main = document.querySelector("main");
const dialog = document.querySelector("dialog");
const socket = new WebSocket(`ws://${location.host}/live`);

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
async function api(method, path, body) {
  const headers = { Authorization: "Bearer " + JSON.parse(localStorage.auth ?? "{}").token, "Content-Type": "application/json" };
  if (method !== "GET") headers["X-Xsrf-Token"] = document.cookie.match(/xsrf=(\w+)/)?.[1];
  const reply = await fetch("/api" + path, { method, headers, body: body && JSON.stringify(body) });
  if (reply.status === 401) throw signIn();
  return reply.json();
}

/** @param {string} id @param {(event: Event) => void} handle */
const on = (id, handle) => (document.getElementById(id).onclick = handle);

function signIn() {
  main.innerHTML = `<form><input name=user aria-label=User><input name=secret type=password aria-label=Password><button>Sign in</button></form>`;
  main.firstChild.onsubmit = async (event) => {
    event.preventDefault();
    localStorage.auth = JSON.stringify(await api("POST", "/login", Object.fromEntries(new FormData(event.target))));
    start();
  };
}

/** @param {Chore[]} chores */
function rows(chores) {
  document.querySelector("tbody").innerHTML = chores
    .map((c) => `<tr><td><span style="cursor:pointer" data-open=${c.id}>${c.title}</span><td>${c.owner}<td><button data-drop=${c.id}><i class="icon-trash">&nbsp;</i></button>`)
    .join("");
}

async function list() {
  let page = 1;
  const first = await api("GET", "/chores?page=1");
  main.innerHTML = `<h1>Chores</h1><input type=search placeholder=Search><table><thead><tr><th>Title<th>Owner<th><tbody></table>
    <button id=next>Next</button> <button id=archive>Archive old</button>`;
  rows(first.chores);
  let debounce = 0;
  main.querySelector("input").oninput = ({ target }) => {
    clearTimeout(debounce);
    debounce = setTimeout(async () => rows((await api("POST", "/chores/search", { filter: { text: target.value } })).chores), 200);
  };
  on("next", async () => rows((await api("GET", "/chores?page=" + ++page)).chores));
  on("archive", () => api("GET", "/tidy"));
  main.querySelector("table").onclick = async ({ target }) => {
    const drop = target.closest("[data-drop]")?.dataset.drop;
    if (drop && confirm("Sure?")) await api("DELETE", "/chores/" + drop), list();
    if (target.dataset.open) show(await api("GET", "/chores/" + target.dataset.open));
  };
}

/** @param {Chore} chore */
function show(chore) {
  main.innerHTML = `<h1>${chore.title}</h1><p>${chore.owner}</p><p>${chore.notes}</p><button id=edit>Edit</button>`;
  on("edit", () => {
    dialog.innerHTML = `<label>Title <input value="${chore.title}"></label><button id=save>Save</button>`;
    dialog.showModal();
    on("save", () => api("PUT", "/chores/" + chore.id, { ...chore, title: dialog.querySelector("input").value }));
  });
}

function tides() {
  main.innerHTML = `<h1>Tides</h1><tide-table></tide-table><input id=shout placeholder="Message">`;
  main.querySelector("tide-table").attachShadow({ mode: "open" }).innerHTML =
    `<table><tr><th>Port<th>High water<tr><td>Gull Rock<td>14:52<tr><td>North Pier<td>15:07<tr><td>Saltmarsh<td>15:31</table>`;
  document.getElementById("shout").onkeydown = ({ key, target }) => key === "Enter" && socket.send(target.value);
}

async function start() {
  await list();
  document.querySelector("nav").innerHTML = `<button id=chores>Chores</button><button id=tides>Tides</button><button id=out>Sign out</button>`;
  on("chores", list);
  on("tides", tides);
  on("out", () => (localStorage.clear(), api("GET", "/bye")));
}
start();
