// The readings of a word, a prefix or a compound, in the scripts with spaces: rank/forms.py.

import { isAllOf, NUMBERS, occursIn, regex, SMALL_WORDS } from "./rules.js";
import {
  each,
  Holding,
  idf,
  lookUp,
  mostHeld,
  reading,
  termOf,
  withAll,
  withAny,
} from "./terms.js";
import {
  foldedWords,
  isAlpha,
  isAscii,
  len,
  partsOf,
  stem,
  tokWords,
  typedWords,
} from "./words.js";
/** @import { Pages, Postings } from "./postings.js" */
/** @import { Term } from "./terms.js" */

/** Is it a number or an error code? @param {string} word */
export const isCode = (word) => /\p{Nd}/u.test(word);

/** Is it an identifier with parts, or several words joined by punctuation? @param {string} core */
export function isCompound(core) {
  return (
    typedWords(core.replaceAll("’", "'")).length > 1 || (isAscii(core) && tokWords(core).length > 1)
  );
}

/** [form, worth] for the word and its inflections. @param {Postings} index @param {string} word */
async function sameStem(index, word) {
  const root = stem(word);
  const isBareStem = root === word && word.endsWith("i") && !(await index.has(word)); // as vari is
  const others = [];
  if (len(word) >= 3 && isAlpha(word) && !isBareStem) {
    const near = [...(await index.starting(root.replace(/[ei]$/, ""))).keys()];
    others.push(...near.filter((other) => len(other) <= len(root) + 5 && stem(other) === root));
    const singular = word.replace(/s$/, "");
    if (occursIn("NOUN_IN_U", word)) others.push(singular, `${singular}s`);
    if (/^[\u0600-\u06ff]/.test(word)) others.push(`ال${word}`, word.replace(/^ال/, ""));
  }
  return [...each(others, NUMBERS.OTHER_FORM), ...each([word], 1)];
}

/** @param {string} plural @param {string} word */
function isPluralOf(plural, word) {
  return [`${word}s`, `${word}es`, `${word.slice(0, -1)}ies`].includes(plural);
}

/** The words that share a long word's first letters. @param {Postings} index @param {string} word */
async function startingAlike(index, word) {
  const [root, letters] = [[...stem(word)], isAscii(word) ? 6 : 5];
  if (root.length < letters || isCode(word) || word.includes("_")) return [];
  const alike = await index.starting(root.slice(0, letters).join(""));
  return [...alike.keys()].filter((other) => !other.includes("_"));
}

/** How many letters two words share at their start. @param {string} a @param {string} b */
export function commonStart(a, b) {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared;
}

/** Do two words that start alike differ only in their endings? @param {string} a @param {string} b */
function areRelatives(a, b) {
  const [ending, shared] = [isAscii(a) ? "ENGLISH_ENDING" : "OTHER_ENDING", commonStart(a, b)];
  for (let cut = Math.max(5, shared - 3); cut <= shared; cut++) {
    if (isAllOf(ending, a.slice(cut)) && isAllOf(ending, b.slice(cut))) return true;
  }
  return false;
}

/** The rows that may have a word's letters. @param {Postings} index @param {string} word */
async function spaced(index, word) {
  if (/^\d+$/.test(word)) {
    const grouped = String(Number(word)).replace(/\B(?=(\d{3})+$)/g, " ");
    return word.length >= 4 && word.length <= 15 ? [grouped, ...dateRows(word)] : [];
  }
  if (word.length < 4 || word.length > NUMBERS.LONGEST_SPLIT) return [];
  const rows = Array.from({ length: word.length - 1 }, async (_, n) => {
    const [first, second] = [word.slice(0, n + 1), word.slice(n + 1)];
    const isShort = Math.min(first.length, second.length) < 3; // therm is hardly "the rm"
    if (isShort && !(await index.has(word)) && (await index.starting(word)).size) return [];
    const isFarFetched = SMALL_WORDS.has(first) || second.length === 1; // format is not "for mat"
    if (isFarFetched && (await index.has(word))) return [];
    return (await index.has(first)) && (await index.has(second)) ? [`${first} ${second}`] : [];
  });
  return (await Promise.all(rows)).flat();
}

/** 2024 05 03 and 2024 5 3, if the text is that date. @param {string} text */
function dateRows(text) {
  const date = text.length < 8 ? null : text.match(regex("DATE", "u"));
  if (!date) return [];
  const numbers = date.slice(1).map((number) => String(Number(number)));
  return [numbers.map((number) => number.padStart(2, "0")).join(" "), numbers.join(" ")];
}

/**
 * The term for the pages that hold its word as typed. Its idf is halfway to theirs.
 * @param {Postings} index
 * @param {Term} term
 * @param {Pages} holders
 */
function asTyped(index, term, holders) {
  return { ...term, idf: (idf(holders.size, index.N) + term.idf) / 2 };
}

/**
 * As typed; in another form or spelling; or, failing those, a word that starts alike.
 * @param {Postings} index
 * @param {string} core
 * @param {Iterable<string>} joined
 */
export async function ofAWord(index, core, joined) {
  const { OTHER_FORM, ALIKE, STARTS_ALIKE } = NUMBERS;
  const tokens = tokWords(core);
  const [word, typed] = [tokens[0], tokens[tokens.length - 1]]; // they differ if accents were typed
  const [holders, alike, inflections, rows] = await Promise.all([
    index.counts(typed),
    startingAlike(index, word),
    sameStem(index, word),
    spaced(index, word),
    ...[...joined].map(index.has), // asked now, to be known when they are looked up
  ]);
  if (occursIn("SHORT_PLURAL", core)) inflections.push([word.slice(0, -1), OTHER_FORM]);
  const isKnown = (await Promise.all(inflections.map(([form]) => index.has(form)))).some(Boolean);
  const isHalfTyped = !isKnown && (await index.starting(word)).size; // troublesh is not trouble
  const relatives = isHalfTyped ? [] : alike.filter((other) => areRelatives(word, other));
  const worths = new Map([...each(relatives, OTHER_FORM), ...inflections]);
  for (const form of [...rows, ...joined]) worths.set(form, 1);
  worths.set(word, OTHER_FORM).set(typed, 1);
  const strangers = alike.filter((other) => !worths.has(other));
  const [forms, strange] = await Promise.all([
    lookUp(index, [...worths], holders),
    lookUp(index, each(strangers, ALIKE)),
  ]);
  const term = termOf(index, forms);
  const readings = [
    reading("as typed", 1, [asTyped(index, term, holders)], holders),
    reading("another form", 1, [term], term.counts),
  ];
  if (strangers.length) {
    const wide = termOf(index, [...forms, ...strange]);
    readings.push(reading("starts alike", STARTS_ALIKE, [wide], wide.counts, Holding.TRACE));
  }
  return readings;
}

/** The words that start with it, as one term. @param {Postings} index @param {string} start */
export async function ofAPrefix(index, start) {
  const words = [...(await index.starting(start)).keys()].slice(0, NUMBERS.MOST_COMPLETIONS);
  const term = termOf(index, await lookUp(index, [...each(words, NUMBERS.OTHER_FORM), [start, 1]]));
  return [reading("completed", 1, [term], term.counts)];
}

/**
 * [row, worth] for a compound's parts in their order: python3.11 may be written Python 3.11.
 * @param {Postings} index
 * @param {string} core
 */
async function rowsFor(index, core) {
  const names = typedWords(core.replaceAll("’", "'"));
  const parts = names.flatMap((name) => (isAscii(name) ? partsOf(name) : tokWords(name)));
  if (parts.length < 2) return [];
  const [start, last] = [parts.slice(0, -1), parts[parts.length - 1]];
  const rows = (await sameStem(index, last))
    .filter(([form]) => form === last || isPluralOf(form, last) || isPluralOf(last, form))
    .flatMap(([form, worth]) => each([[...start, form].join(" ")], worth));
  if (names.length > 1) rows.push([tokWords(core).join(" "), 1]);
  return [...rows, ...each(dateRows(core), 1)];
}

/**
 * The whole, in its order; the same letters, spelt another way; and only then its parts.
 * @param {Postings} index
 * @param {string} core
 */
export async function ofACompound(index, core) {
  const words = foldedWords(core);
  const [isIdentifier, letters] = [words.length === 1, words.join("").replaceAll("_", "")];
  const names = tokWords(core).filter((token) => !isIdentifier || token !== words[0]);
  const isNumber = /^\p{Nd}+$/u.test(letters);

  const holding = isIdentifier ? index.counts(words[0]) : new Map();
  const finding = rowsFor(index, core);
  const mayJoin = !isNumber || (letters.length > 3 && !/[.:]/.test(core)); // not 311 for 3.11
  const joining = finding.then((rows) => (rows.length && mayJoin ? sameStem(index, letters) : []));
  const findWhole = async () => {
    const [joined, rows, holders] = await Promise.all([joining, finding, holding]);
    const worths = [...joined, ...rows, ...each(isIdentifier ? words : [], 1)];
    return termOf(index, await lookUp(index, worths, holders));
  };
  // A page with email has both parts of e-mail.
  const findPart = async (/** @type {string} */ name) => {
    const forms = await Promise.all([sameStem(index, name), isIdentifier ? [] : joining]);
    return { ...termOf(index, await lookUp(index, forms.flat())), label: name };
  };
  const distinct = [...new Set(names)].filter((name) => !SMALL_WORDS.has(name));
  const [whole, ...parts] = await Promise.all([findWhole(), ...distinct.map(findPart)]);
  const [holders, inParts] = [await holding, parts.map((part) => part.counts)];
  if (!isIdentifier) {
    const rarest = Math.max(0, ...parts.filter((part) => part.counts.size).map((part) => part.idf));
    whole.idf = Math.max(whole.idf - rarest, 0);
  }
  const readings = [
    reading("as typed", 1, [asTyped(index, whole, holders), ...parts], holders),
    reading("whole", 1, [whole, ...parts], whole.counts),
  ];
  if (parts.length) {
    const { IN_PARTS } = NUMBERS;
    const partsWillDo = !isNumber && !(isIdentifier && (whole.counts.size || isCode(letters)));
    if (partsWillDo) {
      readings.push(reading("all its parts", IN_PARTS, parts, withAll(inParts), Holding.PARTS));
    }
    const isAllThereIs = partsWillDo && !mostHeld(readings) && !isCode(letters);
    const held = isAllThereIs ? Holding.PARTS : Holding.TRACE;
    readings.push(reading("some parts", IN_PARTS, parts, withAny(inParts), held));
  }
  return readings;
}
