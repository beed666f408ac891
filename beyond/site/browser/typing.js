// What a query's last word may be on its way to. The Python has no such step: a command is whole.

import { NUMBERS, opens, SMALL_WORDS } from "./rules.js";
import { each, Holding, lookUp, reading, splitAs, termOf } from "./terms.js";
import {
  BY_ITSELF,
  foldedWords,
  isKorean,
  isRun,
  len,
  nfkc,
  tokWords,
  typedWords,
} from "./words.js";
/** @import { Postings } from "./postings.js" */
/** @import { Reading } from "./terms.js" */
/** @import { Typed } from "./wording.js" */

const COMPLETED = 0.5; // what completions are worth, if pages also hold the word as it stands
const MOST_OFFERED = 12; // completions. They change with each key, and each may cost a download.

// Hangul is typed a letter at a time, and the last consonant of 공 may yet move on, as in 고양이.
// These are the keys for each first consonant, vowel and last consonant, in Unicode's order.
const FIRST_KEYS = "r R s e E f a q Q t T d w W c z x v g".split(" ");
const VOWEL_KEYS = "k o i O j p u P h hk ho hl y n nj np nl b m ml l".split(" ");
const LAST_KEYS = "r R rt s sw sg e f fr fa fq ft fx fv fg a q qt t T d w c z x v g".split(" ");
const [FIRST, VOWEL, LAST, SYLLABLE] = [0x1100, 0x1161, 0x11a8, 0xac00]; // where each kind starts
const SYLLABLES_EACH = 588; // that start with one consonant
const PARTICLES = ["", ..."은는이가을를의에으로와과도만하"]; // a word is filed without them

/** The keys that type it on a Korean keyboard. @param {string} hangul */
function keysFor(hangul) {
  const keys = [...hangul.normalize("NFD")].map((letter) => {
    const code = letter.charCodeAt(0);
    return FIRST_KEYS[code - FIRST] ?? VOWEL_KEYS[code - VOWEL] ?? LAST_KEYS[code - LAST] ?? letter;
  });
  return keys.join("");
}

/** Does it end in a Korean syllable, or a consonant that opens one? @param {string} text */
const endsInHangul = (text) => /[\u1100-\u1112\uac00-\ud7a3]$/.test(text);

/**
 * The words, of which the last is marked as unfinished if the query ends with it.
 * @param {Typed[]} words
 * @param {string} query
 * @returns {Typed[]}
 */
export function withLastUnfinished(words, query) {
  const [text, before, last] = [nfkc(query), words.at(-2), words.at(-1)];
  if (!last?.matters || !text.endsWith(last.text) || /[*+#]$/.test(text)) return words;
  if (before && len(last.text) === 1 && text.endsWith(before.text + last.text)) {
    if (opens("HIRAGANA", last.text) || isKorean(last.text)) return words; // a particle, as in APIの
    // A lone consonant is cut off as a word, but belongs to the one before: 검ㅅ is nearly 검색.
    if (isKorean(before.text) && endsInHangul(last.text)) {
      return [
        ...words.slice(0, -2),
        { ...before, text: before.text + last.text, isUnfinished: true },
      ];
    }
  }
  return [...words.slice(0, -1), { ...last, isUnfinished: true }];
}

/** The Korean words whose keys start with this one's. @param {Postings} index @param {string} text */
async function koreanCompletions(index, text) {
  const head = BY_ITSELF + text.slice(0, -1);
  const consonant = text.slice(-1).normalize("NFD").charCodeAt(0) - FIRST;
  const low = SYLLABLE + consonant * SYLLABLES_EACH;
  const [from, to] = [low, low + SYLLABLES_EACH].map((code) => head + String.fromCharCode(code));
  const words = [...(await index.site.between(from, to)).keys(), ...(len(text) > 1 ? [head] : [])];
  const keys = keysFor(BY_ITSELF + text);
  return words.filter((word) => PARTICLES.some((end) => keysFor(word + end).startsWith(keys)));
}

/** The tokens and rows that a word may become. @param {Postings} index @param {Typed} typed */
async function completions(index, { text, core }) {
  const starting = async (/** @type {string} */ start) =>
    [...(await index.starting(start)).keys()].filter((word) => !SMALL_WORDS.has(word));
  if (endsInHangul(text)) return koreanCompletions(index, text);
  if (isRun(core)) {
    if (len(text) > 1) return []; // it is found inside longer runs as it is
    return starting(opens("HIRAGANA", text) ? text : BY_ITSELF + text);
  }
  const words = typedWords(core);
  const [before, [last = ""]] = [
    words.slice(0, -1).flatMap(tokWords),
    foldedWords(words.at(-1) ?? ""),
  ];
  if (before.length && /^\p{L}?$/u.test(last)) return [before.join(" ")]; // os.p says no more than os.
  return last ? (await starting(last)).map((word) => [...before, word].join(" ")) : [];
}

/**
 * A word's own readings, and its completions as one more.
 * @param {Postings} index
 * @param {Typed} typed
 * @param {Promise<Reading[]>} finding its own
 * @param {boolean} isAlone whether it is the query's only word
 */
export async function withCompletions(index, typed, finding, isAlone) {
  const completing = completions(index, typed).then((found) =>
    lookUp(index, each(found.slice(0, MOST_OFFERED), NUMBERS.OTHER_FORM)),
  );
  const [own, forms] = await Promise.all([finding, completing]);
  if (!forms.length) return own;
  const whole = own.filter((r) => r.pages.size && r.holding === Holding.WORD);
  const lesser = own.filter((r) => r.holding < Holding.WORD);
  const term = termOf(index, forms);
  // A half-typed functiona is hardly "function a".
  if (!whole.length || splitAs(own)) {
    const traces = lesser.map((r) => ({ ...r, holding: Holding.TRACE }));
    return [reading("completed", 1, [term], term.counts), ...whole, ...traces];
  }
  // A rare defaultdict must not outweigh a common default, so it takes that word's idf if less.
  const idfs = whole.map((r) => r.terms.reduce((total, t) => total + t.idf, 0));
  term.idf = Math.min(term.idf, ...idfs);
  // Nor may a stray ind outweigh the other words of "create ind", and with them CREATE INDEX.
  const share = isAlone ? 1 : term.idf / Math.max(...idfs);
  const asItStands = whole.map((r) => ({ ...r, worth: r.worth * share }));
  return [...asItStands, reading("completed", COMPLETED, [term], term.counts), ...lesser];
}
