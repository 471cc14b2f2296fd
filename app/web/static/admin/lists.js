// The blocklist and the closed vocabulary.
import { path } from "../client.js";
import { html } from "../dom.js";
import { alert, counted, reporting, section } from "./parts.js";

function editor(client, name, title, about) {
  const address = path`admin/lists/${name}`;
  const text = html("textarea", {
    rows: 6,
    dir: "auto",
    "aria-label": `${title}, one tag a line`,
    placeholder: "One tag a line",
  });
  const [state, problem] = [html("p", { class: "note", role: "status" }), alert()];
  // Closed until the list has loaded: saving an empty field would erase it.
  const fields = html(
    "fieldset",
    { class: "stack", disabled: true },
    text,
    html("div", { class: "row" }, html("button", {}, "Save"), state),
  );
  const show = ({ tags }, prefix = "") => {
    text.value = tags.join("\n");
    state.textContent = prefix + counted(tags.length, "tag");
    fields.disabled = false;
  };
  const onsubmit = reporting(problem, async (event) => {
    event.preventDefault();
    show(await client.call("PUT", address, { tags: text.value.split("\n") }), "Saved: ");
  });
  text.oninput = () => (state.textContent = "Not saved yet");
  reporting(problem, async () => show(await client.call("GET", address)))();
  return section(title, { about }, html("form", { onsubmit }, fields), problem);
}

export const tagLists = (client) => [
  editor(client, "blocklist", "Blocklist", "Never suggested, alone or as words in a tag."),
  editor(client, "closed-vocabulary", "Closed vocabulary", "If it has any tags, only they are suggested."),
];
