// Builds elements. Text only ever becomes text nodes, never markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const html = (name, attributes = {}, ...children) =>
  filled(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const button = (attributes, ...children) =>
  html("button", { type: "button", ...attributes }, ...children);

/** Scrolls no further than it takes to show the node. */
export const reveal = (node) => node.scrollIntoView({ block: "nearest" });

/** Shows a picture on a canvas, which needs no `img-src` in the page's content security policy. */
export async function paint(canvas, blob) {
  const bitmap = await createImageBitmap(blob);
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
}
