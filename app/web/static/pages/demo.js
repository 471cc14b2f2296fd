// The demo plays a whole video site. With the API key it also does what a site's back end would.
import { Client, path } from "../client.js";
import "../reeltag.js";

const byId = (id) => document.getElementById(id);
const [signIn, upload, tags, preview] = ["sign-in", "upload", "tags", "preview"].map(byId);
const backEnd = new Client({});
let user, videoId;

async function newToken() {
  if (backEnd.credential) return (await backEnd.call("POST", "tokens", { user_id: user })).token;
  if (user) askForKey("The link has expired. Start the service again for a new one, or give the API key.");
  return null;
}

function askForKey(why) {
  byId("sign-in-note").textContent = why;
  signIn.hidden = false;
}

function enter(name, token) {
  user = byId("who").textContent = signIn.elements.user.value = name;
  tags.setAttribute("token", token);
  tags.setAttribute("user", name);
  signIn.hidden = true;
  upload.hidden = false;
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1) || sessionStorage.reeltagLink);
  if (!link.has("token")) return (signIn.hidden = false);
  sessionStorage.reeltagLink = link; // so that a reload stays signed in
  history.replaceState(null, "", location.pathname);
  enter(link.get("user"), link.get("token"));
}

function showFile(file) {
  videoId = `demo-${Date.now().toString(36)}`;
  byId("file-name").textContent = file?.name ?? "Choose a video";
  byId("file-note").textContent = file
    ? `${(file.size / 1e6).toFixed(1)} MB · choose another`
    : "or drop it here";
  preview.hidden = true;
  URL.revokeObjectURL(preview.src);
  if (file) preview.src = URL.createObjectURL(file);
}

function showOutcome(heading, note, next, onclick) {
  byId("outcome").textContent = heading;
  byId("outcome-note").textContent = note;
  Object.assign(byId("next"), { textContent: next, onclick });
  byId("published").hidden = false;
  byId("published").focus();
}

async function publish() {
  const form = new FormData(upload);
  const video = {
    user_id: user,
    title: form.get("title"),
    description: form.get("description"),
    tags: form.getAll("tags"),
    visibility: "private",
    suggestion_id: form.get("suggestion_id"),
  };
  byId("request").textContent = `PUT /videos/${videoId}\n${JSON.stringify(video, null, 2)}`;
  if (!backEnd.credential) {
    const note = "A token cannot publish, so nothing was stored. This call is how reeltag learns.";
    return showOutcome("What your back end would send", note, "Sign in to send it", () => {
      askForKey("With the API key, this page can publish. The key stays in this page.");
      signIn.elements.key.focus();
    });
  }
  try {
    await backEnd.call("PUT", path`videos/${videoId}`, video);
  } catch (problem) {
    return showOutcome("Not published", problem.message, "Try again", publish);
  }
  const note = `It is stored as private, so it informs only the suggestions for ${user}.`;
  showOutcome("Published", note, "Upload another", () => {
    upload.reset();
    byId("video").focus();
  });
}

signIn.onsubmit = async (event) => {
  event.preventDefault();
  const { user: name, key } = Object.fromEntries(new FormData(signIn));
  const problem = signIn.querySelector(".problem");
  try {
    const { token } = await new Client({ credential: key.trim() }).call("POST", "tokens", { user_id: name });
    backEnd.credential = key.trim();
    problem.textContent = "";
    byId("published").hidden = true;
    enter(name, token);
    byId("video").focus();
  } catch (error) {
    problem.textContent = error.status
      ? "That is not the API key. reeltag serve prints where it is kept."
      : error.message;
  }
};
upload.onsubmit = (event) => {
  event.preventDefault();
  publish();
};
upload.onreset = () => {
  showFile(null);
  byId("published").hidden = true;
};
byId("video").onchange = ({ target }) => showFile(target.files[0]);
for (const type of ["dragenter", "dragleave", "drop"]) {
  byId("video").addEventListener(type, () => byId("drop").classList.toggle("over", type === "dragenter"));
}
preview.onloadeddata = () => (preview.hidden = !preview.videoWidth);
tags.getToken = newToken;
window.onhashchange = followLink;
showFile(null);
followLink();
