// The tokenizer of words.py, and the stems of search.py. Their tables come from rules.py.

/**
 * @typedef {object} Rules
 * @property {Record<string, string>} patterns
 * @property {Record<string, string>} folding what is searched for -> the characters that become it
 * @property {[string, string][]} endings
 * @property {number} sameStem
 * @property {number} sameFamily
 * @property {number} k1
 * @property {number} b
 * @property {number} again
 * @property {number} window
 * @property {Record<string, number>} bonus
 */

/** @param {string} text */
export const isAscii = (text) => /^\p{ASCII}*$/u.test(text);

export class Tokenizer {
  /** @param {Rules} rules */
  constructor({ patterns, folding, endings }) {
    this.patterns = Object.fromEntries(
      Object.entries(patterns).map(([name, pattern]) => [name, new RegExp(pattern, "gu")]),
    );
    this.folding = new Map(
      Object.entries(folding).flatMap(([to, chars]) => [...chars].map((char) => [char, to])),
    );
    this.endings = endings.map(([goes, comes]) => ({ goes: new RegExp(goes, "u"), comes }));
  }

  /** The text in NFKC, with ™ and its like kept off their word. @param {string} text */
  nfkc(text) {
    return text.replace(this.patterns.raised, " $& ").normalize("NFKC");
  }

  /** Lower case, without accents, and with a space for each other mark. @param {string} text */
  fold(text) {
    const plain = (/** @type {string} */ char) =>
      /[\p{L}\p{N}\p{Mn}\p{Mc}]/u.test(char) ? char.toLowerCase() : /\p{Cf}/u.test(char) ? "" : " ";
    const chars = [...this.nfkc(text)];
    return chars.map((char) => this.folding.get(char) ?? plain(char)).join("");
  }

  /** The lecture's tokens: words, and the pairs of each run. @param {string} text */
  bigrams(text) {
    return [...this.fold(text).matchAll(this.patterns.folded)].flatMap(([whole, , run = ""]) => {
      const chars = [...run];
      return chars.length > 1 ? chars.slice(1).map((char, i) => chars[i] + char) : [whole];
    });
  }

  /** The words and runs of a text, in their own letter case. @param {string} text */
  typedWords(text) {
    const spelt = text
      .replace(/(?<=\b[A-Za-z])\+\+/g, "pp ")
      .replace(/(?<=\b[A-Za-z])#(?![A-Za-z])/g, "sharp ");
    return this.nfkc(spelt).match(this.patterns.typed) ?? [];
  }

  /** getRetries -> getretries, get, retries; 秘密鍵 -> 秘密, 密鍵, 秘, 密, 鍵 @param {string} typed */
  tokensOf(typed) {
    const whole = typed.toLowerCase();
    if (isAscii(typed)) {
      const parts = typed.replace(this.patterns.joint, " ").toLowerCase().match(/\S+/g) ?? [];
      return parts.join(" ") === whole ? [whole] : [whole, ...parts];
    }
    const plain = this.bigrams(typed);
    if (this.isRun(typed.replace(/^\u200b+/, ""))) {
      return [...typed].length > 1
        ? [...plain, ...(typed.match(this.patterns.singles) ?? [])]
        : plain;
    }
    return plain.join(" ") !== whole && typed.match(this.patterns.accented)
      ? [...plain, whole]
      : plain;
  }

  /** 3.11 and 3.11.7, for each 3.11.7 in the text. @param {string} text */
  versions(text) {
    return (text.match(this.patterns.version) ?? []).flatMap((version) => {
      const parts = version.split(".");
      return parts.slice(1).map((_, i) => parts.slice(0, i + 2).join("."));
    });
  }

  /** The text's tokens in their order, then its version numbers. @param {string} text */
  tokens(text) {
    return [
      ...this.typedWords(text).flatMap((typed) => this.tokensOf(typed)),
      ...this.versions(text),
    ];
  }

  /** Whether it starts in one of the scripts that are cut into pairs. @param {string} word */
  isRun(word) {
    return word.search(this.patterns.run) === 0;
  }

  /** A word without its English ending. @param {string} word */
  stem(word) {
    if (!/^\p{L}{1,63}$/u.test(word)) return word;
    for (const { goes, comes } of this.endings) {
      const found = word.match(goes);
      if (found) word = word.slice(0, found.index) + found.slice(1).join("") + comes;
    }
    return word;
  }
}
