// The one script that a host page loads.
import { ReeltagInput } from "./widget/element.js";

if (!customElements.get("reeltag-input")) customElements.define("reeltag-input", ReeltagInput);
