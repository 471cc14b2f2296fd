// Tags as text. The service's app/tags.py has the last word on which spellings match.

/** Commas of several scripts, line ends, tabs, and the space between two hashtags. */
export const SEPARATOR = /[,，、،\n\r\t]|\s(?=#\p{L})/u;

export const tidy = (tag) => tag.replace(/\s+/g, " ").replace(/^[# ]+| $/g, "");

export const fold = (tag) => tidy(tag.normalize("NFKC")).toLowerCase();

/** Each tag once, in its first spelling, without empty ones. */
export function distinct(tags) {
  const spellings = new Map();
  for (const tag of tags) if (fold(tag) && !spellings.has(fold(tag))) spellings.set(fold(tag), tidy(tag));
  return [...spellings.values()];
}

export const split = (text) => distinct(text.split(SEPARATOR));
