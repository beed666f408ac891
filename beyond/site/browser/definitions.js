// The page that defines a name beats those that use it, however long it is and however often they do.

/** @import { Spot } from "./second_look.js" */
/** @import { SiteIndex } from "./store.js" */

// What a definition adds to a page's score, in units of the query's idf
const DEFINES = { whole: 4, ending: 3, lastPart: 1.5, otherCase: 0.7, inTitle: 1.1, plain: 0.5 };
const LIKE_CODE = /_|[a-z][A-Z]|[A-Z]{2}[A-Za-z]{4}|[a-z](\.|::)[A-Za-z]|^--\w/;
const MOST_WORDS = 5; // a longer query is about more than a name in it

/** How well a defined name answers what was typed. @param {string} typed @param {string} name */
function nameWorth(typed, name) {
  const ending = name.slice(-typed.length);
  // Vec::push may be defined as plain push, on a page whose title has the rest.
  if (ending.toLowerCase() !== typed.toLowerCase())
    return typed.includes("::") ? DEFINES.lastPart : 0;
  const before = name.slice(0, -typed.length);
  if (before && !/[.:]$/.test(before)) return 0;
  const partial = LIKE_CODE.test(typed) ? DEFINES.ending : DEFINES.lastPart;
  return (before ? partial : DEFINES.whole) * (ending === typed ? 1 : DEFINES.otherCase);
}

/**
 * name -> its share of the query: all of it, or one of its few words that looks like code.
 * @param {string} query
 */
function namesIn(query) {
  const whole = query
    .trim()
    .replace(/^["“`@]+|["”`]+$/g, "")
    .replace(/(?<=\w)\(.*$/, "");
  const words = query.match(/[\p{L}\p{N}_$-]+(?:(?:\.|::)[\w$]+)*/gu) ?? [];
  const names = words.length <= MOST_WORDS ? words.filter((word) => LIKE_CODE.test(word)) : [];
  return new Map(names.map((name) => [name, 1 / words.length])).set(whole, 1);
}

/**
 * page -> where it defines a name in the query, such as `str.split()`. The best place is first.
 * @param {string} query
 * @param {SiteIndex} index
 */
export async function definers(query, index) {
  const asked = [...namesIn(query)].map(async ([typed, share]) => {
    const part = typed.split(/\.|::/).at(-1)?.toLowerCase(); // as in places.py
    return (part ? await index.definitions(part) : []).map(({ page, place, name, isPlain }) => {
      const kind = place < 0 ? DEFINES.inTitle : isPlain ? DEFINES.plain : 1;
      const value = share * kind * nameWorth(typed, name);
      return { page, place, value };
    });
  });
  /** @type {Map<number, Spot[]>} */
  const found = new Map();
  const spots = (await Promise.all(asked)).flat().sort((a, b) => b.value - a.value);
  for (const { page, ...spot } of spots.filter(({ value }) => value)) {
    found.set(page, [...(found.get(page) ?? []).slice(0, 9), spot]);
  }
  return found;
}
