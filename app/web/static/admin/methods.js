// @ts-check
// The ways of suggesting that an evaluation compares, in plain words. docs/methods.md describes them.

/** @type {Record<string, string>} */
export const METHOD_NAMES = {
  ranker: "reeltag",
  history: "The uploader's most used tags",
  global: "The site's most used tags",
  cooccurrence: "Tags that go with the uploader's",
  channel: "Tags of followed channels",
  concept: "Tags of the subject that is seen",
  neighbours: "Tags of videos that look alike",
  "personal-transfer": "Own tags and videos that look alike",
  classifiers: "Tags recognised in picture and sound",
  rule: "Own tags, else channels, else pictures",
  "weighted-sum": "Four sources mixed",
  "weighted-sum-by-rank": "Four sources, by rank",
  "weighted-sum-by-score": "Four sources, by score",
  "weighted-sum-similar-users": "Four sources, as for similar uploaders",
  "weighted-sum-personal": "A personal mix of all sources",
  "oracle-concept": "In hindsight: the true subject's tags",
  "oracle-weighted-sum": "In hindsight: four sources at their best",
};
