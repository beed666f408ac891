// The tokenizer of rank/words.py, after what it needs from search.py.

import { FOLDING, isAllOf, NUMBERS, opens, RULES, regex } from "./rules.js";

export const BY_ITSELF = "=";

/** @param {string} text */
export const isAscii = (text) => /^\p{ASCII}*$/u.test(text);

/** @param {string} text */
export const isAlpha = (text) => /^\p{L}+$/u.test(text);

/** Python's len. JavaScript's own length counts 𠮷 as two. @param {string} text */
export const len = (text) => [...text].length;

/** The text in NFKC, with ™ and its like kept off their word. @param {string} text */
export function nfkc(text) {
  return text.replace(regex("RAISED"), " $& ").normalize("NFKC");
}

/** rules.py has the same, and lists the characters for which it is not enough. @param {string} char */
function plainFold(char) {
  const [base] = char.normalize("NFD");
  if (isAlpha(char) && base < "\u0400") return base.toLowerCase();
  if (/\p{Cf}|[\u{e0100}-\u{e01ef}]/u.test(char)) return "";
  return /[\p{L}\p{N}\p{Mn}\p{Mc}]/u.test(char) ? char.toLowerCase() : " ";
}

/** Lower case, without accents, and with a space for each other mark. @param {string} text */
export function fold(text) {
  return [...nfkc(text)].map((char) => FOLDING.get(char) ?? plainFold(char)).join("");
}

/** C++ and C# as cpp and csharp. @param {string} text */
export function spellOut(text) {
  return text
    .replace(/(?<=\b[A-Za-z])\+\+/g, "pp ")
    .replace(/(?<=\b[A-Za-z])#(?![A-Za-z])/g, "sharp ");
}

/** What stands between spaces and marks, folded. @param {string} text @returns {string[]} */
export const foldedWords = (text) => fold(spellOut(text)).match(/\S+/g) ?? [];

/** Each two neighbours among some characters. @param {string[]} chars */
export const pairsOf = (chars) => chars.slice(1).map((char, i) => chars[i] + char);

/** The lecture's tokens: words, and the pairs of each run. @param {string} text */
export function tokBigram(text) {
  const found = [...fold(text).matchAll(regex("FOLDED_WORD_OR_RUN"))];
  return found.flatMap(([whole, , run = ""]) => (len(run) > 1 ? pairsOf([...run]) : [whole]));
}

/** A word without its English ending. @param {string} word */
export function stem(word) {
  if (!isAlpha(word) || len(word) >= 64) return word;
  for (const [goes, comes] of RULES.endings) {
    const found = word.match(regex(goes, "u"));
    if (found) word = word.slice(0, found.index) + found.slice(1).join("") + comes;
  }
  return word;
}

/** The text's tokens, in their order. @param {string} text */
export const tokWords = (text) => typedWords(text).flatMap(tokensOf);

/** What stands between spaces and ASCII punctuation. @param {string} text @returns {string[]} */
export function typedWords(text) {
  return spellOut(text).match(/(?:\w|[^\p{ASCII}\p{White_Space}])+/gu) ?? [];
}

/**
 * getRetries -> getretries, get, retries; 秘密の鍵 -> 秘密, 密の, の鍵, 秘, 密, 鍵, =秘密, =鍵
 * @param {string} typed
 * @returns {string[]}
 */
function tokensOf(typed) {
  if (isAscii(typed)) {
    const [whole, parts] = [typed.toLowerCase(), partsOf(typed)];
    if (parts.join(" ") === whole) return parts;
    return /^\d/.test(typed) ? [...parts, whole] : [whole, ...parts];
  }
  return [...nfkc(typed).matchAll(regex("WORD_OR_RUN"))].flatMap(([, word, run]) => {
    if (run) {
      const alone = (run.match(regex("STRETCH")) ?? []).map(byItself);
      const withKana = (run.match(regex("KANJI_WITH_KANA")) ?? []).map(byItself);
      return [...piecesOf(run), ...alone.filter(Boolean), ...withKana];
    }
    if (isAscii(word)) return tokensOf(word);
    const [plain, lower] = [tokBigram(word), word.toLowerCase()];
    return plain.join(" ") !== lower && isAllOf("ACCENTED", word) ? [...plain, lower] : plain;
  });
}

/** getRetries -> get, retries; 64bit -> 64, bit; v2 -> 2 @param {string} name @returns {string[]} */
export function partsOf(name) {
  const parted = name.replace(regex("AROUND_A_NUMBER"), "$1 ").replace(regex("JOINT"), " ");
  return parted.toLowerCase().match(/\S+/g) ?? [];
}

/** A run's pairs, and then its kanji or its first syllable. @param {string} run */
export function piecesOf(run) {
  const singles = len(run) > 1 ? (run.match(regex("SINGLES")) ?? []) : [];
  return [...tokBigram(run), ...singles];
}

/** The token for a word that stands by itself, or "" if it is too long. @param {string} stretch */
export function byItself(stretch) {
  const word = withoutEnding(stretch);
  const longest = opens("KANJI", word) ? NUMBERS.LONGEST_KANJI_WORD : NUMBERS.LONGEST_WORD;
  return len(word) <= longest ? BY_ITSELF + word : "";
}

/** 서버에서 -> 서버, サーバー -> サーバ, and 読み込 -> 読込 @param {string} stretch */
export function withoutEnding(stretch) {
  const ending = isKorean(stretch) ? stretch.search(regex("KOREAN_ENDING")) : -1;
  if (ending >= 0) return stretch.slice(0, ending);
  if (!opens("HIRAGANA", stretch)) stretch = stretch.replace(regex("HIRAGANA"), "");
  return len(stretch) > 3 ? stretch.replace(/ー$/, "") : stretch;
}

/** Does it start in one of the scripts that are cut into pairs? @param {string} word */
export const isRun = (word) => opens("PAIRED", word);

/** @param {string} word */
export const isKorean = (word) => opens("HANGUL", word);
