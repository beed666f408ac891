// The best ranking's numbers, patterns and word lists. They are written only in the Python, under
// the same names, and come with the index: see ../rules.py.

/**
 * @typedef {object} Rules
 * @property {Record<string, number>} numbers
 * @property {Record<string, string>} patterns
 * @property {Record<string, number>} weights of the fields
 * @property {Record<string, number>} bonuses of the second look
 * @property {string[]} smallWords
 * @property {[goes: string, comes: string][]} endings of English: a pattern's name, and its stand-in
 * @property {Record<string, string>} folding what is searched for -> the characters that become it
 */

export const RULES = /** @type {Rules} */ ({});
/** @type {Record<string, number>} */
export const NUMBERS = {};
/** @type {Set<string>} */
export const SMALL_WORDS = new Set();
/** @type {Map<string, string>} a character -> what it is searched as, where that is not plain */
export const FOLDING = new Map();
/** @type {Map<string, RegExp>} */
const COMPILED = new Map();

/** Go by these rules from now on. @param {Rules} rules */
export function adopt(rules) {
  Object.assign(RULES, rules);
  Object.assign(NUMBERS, rules.numbers);
  for (const table of [SMALL_WORDS, FOLDING, COMPILED]) table.clear();
  for (const word of rules.smallWords) SMALL_WORDS.add(word);
  for (const [folded, chars] of Object.entries(rules.folding)) {
    for (const char of chars) FOLDING.set(char, folded);
  }
}

/** @param {string} name @param {string} flags @param {string} before @param {string} after */
function compiled(name, flags, before = "", after = "") {
  const key = before + name + after + flags;
  const found = COMPILED.get(key) ?? RegExp(`${before}(?:${RULES.patterns[name]})${after}`, flags);
  COMPILED.set(key, found);
  return found;
}

/** A pattern by its name, to find or replace every match. @param {string} name */
export const regex = (name, flags = "gu") => compiled(name, flags);

/** Python's re.search. @param {string} name @param {string} text */
export const occursIn = (name, text) => compiled(name, "u").test(text);

/** Python's re.match. @param {string} name @param {string} text */
export const opens = (name, text) => compiled(name, "u", "^").test(text);

/** Python's re.fullmatch. @param {string} name @param {string} text */
export const isAllOf = (name, text) => compiled(name, "u", "^", "$").test(text);
