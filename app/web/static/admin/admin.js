// Signs the operator in, and keeps the cards up to date.
import { Client } from "../client.js";
import { inPlainWords, isWrongKey } from "../pages/problems.js";
import { CARDS } from "./cards.js";

const REFRESH_MS = 20_000;
const [signIn, signOut, sections, outage] = ["sign-in", "sign-out", "sections", "outage"].map((id) =>
  document.getElementById(id),
);
const client = new Client({});
const admin = { call, refresh };
const cards = (await Promise.all(CARDS)).map((module) => module.default(admin));
let refreshing = Promise.resolve();

/** The cards are only hidden, so that unsaved text outlasts a change of the key. */
function askForKey(why = "") {
  delete sessionStorage.reeltagAdminKey;
  client.credential = null;
  outage.textContent = "";
  signIn.querySelector(".problem").textContent = why;
  signIn.hidden = false;
  signOut.hidden = sections.hidden = true;
  signIn.elements.key.focus();
}

async function call(method, address, body) {
  const key = client.credential;
  try {
    return await client.call(method, address, body);
  } catch (problem) {
    if (key && key === client.credential && [401, 403].includes(problem.status))
      askForKey("The admin key has changed. Sign in with the new one.");
    throw problem;
  }
}

async function redraw() {
  if (!client.credential) return;
  try {
    const overview = await call("GET", "admin/overview");
    await Promise.all(cards.map((card) => card.refresh(overview)));
    for (const { node, needsVideos } of cards) node.hidden = needsVideos && !overview.size.videos;
    outage.textContent = "";
    sections.hidden = !client.credential;
  } catch (problem) {
    if (problem.status === undefined) reportError(problem);
    if (client.credential) outage.textContent = `${inPlainWords(problem)} This page keeps trying.`;
  }
}

/** One after another, so that an older reply never replaces a newer one. */
function refresh() {
  return (refreshing = refreshing.then(redraw));
}

function enter(key) {
  sessionStorage.reeltagAdminKey = client.credential = key;
  signIn.reset();
  signIn.hidden = true;
  signOut.hidden = false;
  refresh();
}

signIn.onsubmit = async (event) => {
  event.preventDefault();
  const key = signIn.elements.key.value.trim();
  try {
    await new Client({ credential: key }).call("GET", "admin/models");
  } catch (problem) {
    return askForKey(isWrongKey(problem) ? "That is not the admin key." : inPlainWords(problem));
  }
  enter(key);
};
signOut.onclick = () => {
  delete sessionStorage.reeltagLink; // the demo page signs in with this key too
  askForKey();
  location.reload();
};
document.onvisibilitychange = () => document.hidden || refresh();
setInterval(document.onvisibilitychange, REFRESH_MS);
sections.append(...cards.map((card) => card.node));
if (sessionStorage.reeltagAdminKey) enter(sessionStorage.reeltagAdminKey);
else askForKey();
