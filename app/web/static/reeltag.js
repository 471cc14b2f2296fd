// The one script that a host page loads, as a module or as a classic script.
import(
  document.currentScript ? new URL("widget/element.js", document.currentScript.src) : "./widget/element.js"
).then(
  ({ ReeltagInput }) =>
    customElements.get("reeltag-input") ?? customElements.define("reeltag-input", ReeltagInput),
);
