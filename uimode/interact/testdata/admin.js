// An app built from the widgets of an admin toolkit, for the tests.

/** @typedef {{id: number, name: string, port: string}} Boat */

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => document.getElementById(id);

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
const api = async (method, path, body) =>
  (await fetch("/api" + path, { method, headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) })).json();

document.body.innerHTML = `<h1>Boats</h1><input id=find type=search placeholder=Search><button id=scrap>Delete</button>
  <table><tbody id=rows></table><div id=menu role=menu></div>
  <ul><li><button>Totals</button><li><button>Legend</button><li><button id=unfold>Registration</button></ul><form id=form></form>
  <dialog id=hello>What is new <button onclick="hello.close()">Got it</button></dialog>`;
byId("hello").showModal();

let selected = 0;

// The filter is remembered, and would leave later visits with no rows.
async function list() {
  /** @type {Boat[]} */
  const boats = await api("GET", "/boats?_start=0&_end=3&q=" + (localStorage.filter ?? ""));
  byId("rows").innerHTML = boats.map((boat) => `<tr data-id=${boat.id}><td>${boat.name}<td>${boat.port}`).join("");
}
byId("find").onchange = ({ target }) => ((localStorage.filter = target.value + "!"), list());
byId("rows").addEventListener("click", ({ target }) => ((selected = +target.parentNode.dataset.id), target.parentNode.classList.add("on")));
byId("scrap").onclick = () => selected && api("DELETE", "/boats", { ids: [selected] });
byId("rows").oncontextmenu = ({ target }) => {
  byId("menu").innerHTML = `<button role=menuitem>Archive</button><button role=menuitem>Purge</button>`;
  const row = target.parentNode;
  byId("menu").firstChild.onclick = () => api("POST", `/boats/${row.dataset.id}/archive`);
  byId("menu").lastChild.onclick = () => {
    byId("hello").innerHTML = `<input aria-label="Type its name"><button disabled>Purge</button>`;
    const [field, button] = byId("hello").children;
    field.oninput = () => (button.disabled = field.value !== row.cells[0].textContent);
    button.onclick = () => api("POST", `/boats/${row.dataset.id}/purge`);
    byId("hello").showModal();
  };
};

byId("unfold").onclick = () => {
  const form = byId("form");
  form.innerHTML = `<input name=title aria-label=Name><div id=rig role=combobox aria-label=Rig>None</div><div id=rigs></div><button disabled>Save</button>`;
  form.oninput = () => (form.querySelector("button").disabled = false);
  byId("rig").onclick = () => (byId("rigs").innerHTML = `<p role=option data-value=k>Ketch<p role=option data-value=y>Yawl`);
  byId("rigs").onclick = ({ target }) => ((form.dataset.rig = target.dataset.value), byId("rigs").replaceChildren());
  form.onsubmit = (event) => (event.preventDefault(), api("POST", "/boats", { name: form.elements.title.value, rig: form.dataset.rig }));
};
list();
