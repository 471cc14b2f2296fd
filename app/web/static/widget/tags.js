// Tags as text.

// The service's limits, in app/records.py.
export const LONGEST_TAG = 500;
export const MOST_TAGS = 500;

/** Commas and semicolons of several scripts, line ends, tabs, and the space before a hashtag. */
const SEPARATOR = /[,，、،;；؛\n\r\t]|\s(?=[#＃]\p{L})/u;
/** Only after a hashtag does every `#` begin another, so `Symphony #5` and `F#m` stay whole. */
const HASHTAG = /^\s*[#＃]/;
const NEXT_HASHTAG = /(?=[#＃][^\s#＃\p{M}])/u;

export const tidy = (tag) => tag.replace(/\s+/g, " ").replace(/^[#＃ ]+| $/g, "");

/** As `fold` in app/language/tags.py. The way through upper case folds ß and ς, but would turn ı into i. */
export const fold = (tag) =>
  tidy(tag.normalize("NFKC"))
    .replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase().toLowerCase())
    .replace(/i\u0307+/g, "i");

export const isTooLong = (tag) => [...tidy(tag)].length > LONGEST_TAG;

/** Each tag once, in its first spelling, without empty ones. */
export function distinct(tags) {
  const spellings = new Map();
  for (const tag of tags) if (fold(tag) && !spellings.has(fold(tag))) spellings.set(fold(tag), tidy(tag));
  return [...spellings.values()];
}

/** What a user typed or pasted, cut where a tag ends. The last piece may be unfinished. */
export const pieces = (text) =>
  text
    .split(SEPARATOR)
    .flatMap((piece) => (HASHTAG.test(piece) ? piece.trimStart().split(NEXT_HASHTAG) : piece));

/** The tags of a page's comma-separated value. They may be stored ones, so nothing else divides them. */
export const listed = (value) => distinct(value.split(","));
