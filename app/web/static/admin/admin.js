// Signs the operator in, and lays out the sections.
import { Client } from "../client.js";
import { html } from "../dom.js";
import { categories } from "./categories.js";
import { evaluation } from "./evaluation.js";
import { tagLists } from "./lists.js";
import { models } from "./models.js";
import { acceptance, size } from "./overview.js";
import { profile } from "./profile.js";

const [signIn, signOut, sections] = ["sign-in", "sign-out", "sections"].map((id) =>
  document.getElementById(id),
);

function leave(why = "") {
  delete sessionStorage.reeltagAdminKey;
  sections.replaceChildren();
  signIn.querySelector(".problem").textContent = why;
  signIn.hidden = false;
  signOut.hidden = true;
  signIn.elements.key.focus();
}

async function enter(key) {
  const client = new Client({ credential: key });
  let overview;
  try {
    overview = await client.call("GET", "admin/overview");
  } catch (problem) {
    return leave(
      [401, 403, undefined].includes(problem.status) ? "That is not the admin key." : problem.message,
    );
  }
  sessionStorage.reeltagAdminKey = key;
  signIn.reset();
  signIn.hidden = true;
  signOut.hidden = false;
  const uploader = profile(client, overview.busiest_uploaders);
  const browser = categories(client);
  sections.replaceChildren(
    size(overview),
    acceptance(overview.acceptance),
    uploader.node,
    models(client, overview.retraining, () => [uploader, browser].forEach(({ refresh }) => refresh())),
    evaluation(client, overview.evaluation),
    html("div", { class: "columns" }, tagLists(client)),
    browser.node,
  );
}

signIn.onsubmit = (event) => {
  event.preventDefault();
  enter(signIn.elements.key.value.trim());
};
signOut.onclick = () => leave();
if (sessionStorage.reeltagAdminKey) enter(sessionStorage.reeltagAdminKey);
else leave();
