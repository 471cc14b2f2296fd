// The demo plays a whole video site. Its token can also publish, which a site's back end would do.
import { Client, path } from "../client.js";
import { html } from "../dom.js";
import "../reeltag.js";
import { inPlainWords, isWrongKey } from "./problems.js";

const byId = (id) => document.getElementById(id);
const [signIn, upload, published, tags, preview] = ["sign-in", "upload", "published", "tags", "preview"].map(
  byId,
);
const [signInProblem, uploadProblem] = [signIn, upload].map((form) => form.querySelector(".problem"));
const client = new Client({ renew: newToken });
let key = sessionStorage.reeltagAdminKey;
let user, draftId;
let waitsForSignIn = false;

async function tokenFor(name, credential) {
  return (await new Client({ credential }).call("POST", "demo/tokens", { user_id: name })).token;
}

async function newToken() {
  if (!user) return null;
  try {
    if (key) return keep(user, await tokenFor(user, key));
  } catch (problem) {
    if (!isWrongKey(problem)) throw problem;
  }
  askForKey("The link has expired. Start reeltag again for a new one, or give the API key.");
  return null;
}

function askForKey(why) {
  byId("sign-in-note").textContent = why;
  signIn.hidden = false;
}

/** So that a reload keeps the user. The API key is never stored. */
function keep(name, token) {
  sessionStorage.reeltagLink = new URLSearchParams({ user: name, token });
  return (client.credential = token);
}

function enter(name, token) {
  user = byId("who").textContent = signIn.elements.user.value = name;
  tags.setAttribute("token", keep(name, token));
  tags.setAttribute("user", name);
  signIn.hidden = true;
  show(upload);
  showHistory();
}

function show(view) {
  for (const one of [upload, published]) one.hidden = one !== view;
  byId("history").hidden = view !== upload;
}

async function showHistory() {
  const { videos = 0 } = await client.call("GET", path`users/${user}/profile`).catch(() => ({}));
  byId("history").textContent = videos
    ? `reeltag has learned from ${videos} upload${videos === 1 ? "" : "s"} of yours. ` +
      "Press ? beside a tag to see why it is suggested."
    : "Choose a video or type a title, take the tags that fit, and publish. The next upload gets better ones.";
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1) || sessionStorage.reeltagLink);
  history.replaceState(null, "", location.pathname);
  if (link.has("token")) enter(link.get("user"), link.get("token"));
  else if (key) signInWith(signIn.elements.user.value, key);
  else signIn.hidden = false;
}

async function signInWith(name, given) {
  try {
    const token = await tokenFor(name, given);
    key = given;
    signIn.elements.key.value = signInProblem.textContent = "";
    enter(name, token);
  } catch (problem) {
    signIn.hidden = false;
    signInProblem.textContent = isWrongKey(problem)
      ? "That is not the API key. reeltag prints where it is kept when it starts."
      : inPlainWords(problem);
    return;
  }
  if (waitsForSignIn) publish();
  else byId("video").focus();
}

function showFile(file) {
  byId("file-name").textContent = file?.name ?? "Choose a video";
  byId("file-note").textContent = file
    ? `${(file.size / 1e6).toFixed(1)} MB · choose another`
    : "or drop it here";
  preview.hidden = true;
  URL.revokeObjectURL(preview.src);
  if (file) preview.src = URL.createObjectURL(file);
}

function startDraft() {
  draftId = crypto.getRandomValues(new Uint32Array(2)).join("-");
  uploadProblem.textContent = "";
  showFile(null);
}

function whatIsMissing({ title, tags: chosen }) {
  if (!title.trim() && !byId("video").files.length) return "Choose a video or type a title first.";
  return chosen.length ? "" : "Add at least one tag. They are what reeltag learns from.";
}

function showPublished(id, video) {
  byId("learned").replaceChildren(...video.tags.map((tag) => html("li", {}, html("bdi", {}, tag))));
  const sent = { user_id: user, ...video, visibility: "private" };
  byId("request").textContent = `PUT /videos/${id}\n${JSON.stringify(sent, null, 2)}`;
  upload.reset();
  show(published);
  published.focus();
  showHistory();
}

async function publish() {
  const form = new FormData(upload);
  const video = {
    title: form.get("title"),
    description: form.get("description"),
    tags: form.getAll("tags"),
    suggestion_id: form.get("suggestion_id"),
  };
  waitsForSignIn = false;
  if ((uploadProblem.textContent = whatIsMissing(video))) return;
  byId("publish").disabled = true;
  try {
    showPublished((await client.call("PUT", path`demo/videos/${draftId}`, video)).id, video);
  } catch (problem) {
    waitsForSignIn = [401, 403].includes(problem.status);
    uploadProblem.textContent = `Not published yet. ${waitsForSignIn ? "Sign in above." : inPlainWords(problem)}`;
    if (waitsForSignIn) {
      askForKey("This link can no longer publish. Give the API key, and your upload is published.");
      signIn.elements.key.focus();
    }
  } finally {
    byId("publish").disabled = false;
  }
}

signIn.onsubmit = (event) => {
  event.preventDefault();
  signInWith(signIn.elements.user.value, signIn.elements.key.value.trim());
};
upload.onsubmit = (event) => {
  event.preventDefault();
  publish();
};
upload.oninput = () => (uploadProblem.textContent = "");
upload.onreset = startDraft;
byId("next").onclick = () => {
  show(upload);
  byId("video").focus();
};
byId("change-user").onclick = () => {
  askForKey("Each name has a history of its own. Another name needs the API key.");
  signIn.elements.user.focus();
};
byId("video").onchange = ({ target }) => showFile(target.files[0]);
for (const type of ["dragenter", "dragleave", "drop"]) {
  byId("video").addEventListener(type, () => byId("drop").classList.toggle("over", type === "dragenter"));
}
preview.onloadeddata = () => (preview.hidden = !preview.videoWidth);
tags.getToken = newToken;
window.onhashchange = followLink;
startDraft();
followLink();
