// @ts-check
// Adds the tags that an admin accepted on reeltag's review page. Each step is safe to repeat.

/**
 * @param {import("./reeltag.js").Reeltag} reeltag
 * @param {import("./library.js").Library} library
 * @param {import("./records.js").Records} records
 * @param {() => boolean} woken
 */
async function deliverAcceptedTags(reeltag, library, records, woken) {
  for await (const page of reeltag.pages("/catalogue/accepted")) {
    const videos = [];
    for (const { id, tags } of page.filter(({ id }) => records.has(id))) {
      const refused = [];
      for (const tag of tags) if (!(await library.addTag(id, tag))) refused.push(tag);
      await records.put(id);
      videos.push({ id, tags, refused });
    }
    if (!videos.length) continue;
    await reeltag.call("POST", "/catalogue/delivered", { json: { videos } });
    if (woken()) return;
  }
}

module.exports = { deliverAcceptedTags };
