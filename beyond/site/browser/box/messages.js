// All that the box says, in each language that it speaks. The translations are model-written.

/** @import { Change } from "../search.js" */

const ENGLISH = {
  search: "Search",
  busy: "Searching…",
  found: "Results: #",
  none: "No results",
  instead: "No page has “{typed}”. Showing results for “{searched}”.",
  missing: "No page has “{typed}”.",
  more: "Show more",
  failed: "Search could not be loaded. Check your connection.",
  retry: "Try again",
  language: "Language",
  all: "All languages",
};

/** @typedef {typeof ENGLISH} Messages */

/** @type {Record<string, Messages>} */
export const MESSAGES = {
  en: ENGLISH,
  de: {
    search: "Suchen",
    busy: "Suche läuft…",
    found: "Ergebnisse: #",
    none: "Keine Ergebnisse",
    instead: "Keine Seite enthält „{typed}“. Stattdessen Ergebnisse für „{searched}“.",
    missing: "Keine Seite enthält „{typed}“.",
    more: "Mehr anzeigen",
    failed: "Die Suche konnte nicht geladen werden. Bitte die Verbindung prüfen.",
    retry: "Erneut versuchen",
    language: "Sprache",
    all: "Alle Sprachen",
  },
  es: {
    search: "Buscar",
    busy: "Buscando…",
    found: "Resultados: #",
    none: "No hay resultados",
    instead: "Ninguna página contiene «{typed}». Se muestran resultados de «{searched}».",
    missing: "Ninguna página contiene «{typed}».",
    more: "Mostrar más",
    failed: "No se pudo cargar la búsqueda. Comprueba tu conexión.",
    retry: "Reintentar",
    language: "Idioma",
    all: "Todos los idiomas",
  },
  fr: {
    search: "Rechercher",
    busy: "Recherche en cours…",
    found: "Résultats : #",
    none: "Aucun résultat",
    instead: "Aucune page ne contient « {typed} ». Voici les résultats pour « {searched} ».",
    missing: "Aucune page ne contient « {typed} ».",
    more: "Afficher plus",
    failed: "Impossible de charger la recherche. Vérifiez votre connexion.",
    retry: "Réessayer",
    language: "Langue",
    all: "Toutes les langues",
  },
  ja: {
    search: "検索",
    busy: "検索中…",
    found: "検索結果: #件",
    none: "見つかりませんでした",
    instead: "「{typed}」を含むページがないため、「{searched}」の結果を表示しています。",
    missing: "「{typed}」を含むページはありません。",
    more: "さらに表示",
    failed: "検索を読み込めませんでした。接続を確認してください。",
    retry: "再試行",
    language: "言語",
    all: "すべての言語",
  },
  ko: {
    search: "검색",
    busy: "검색 중…",
    found: "검색 결과: #개",
    none: "검색 결과가 없습니다",
    instead: "‘{typed}’에 대한 결과가 없어 ‘{searched}’ 검색 결과를 표시합니다.",
    missing: "‘{typed}’에 대한 결과가 없습니다.",
    more: "더 보기",
    failed: "검색을 불러오지 못했습니다. 연결을 확인하세요.",
    retry: "다시 시도",
    language: "언어",
    all: "모든 언어",
  },
  pt: {
    search: "Pesquisar",
    busy: "Pesquisando…",
    found: "Resultados: #",
    none: "Nenhum resultado",
    instead: "Nenhuma página contém “{typed}”. Mostrando resultados para “{searched}”.",
    missing: "Nenhuma página contém “{typed}”.",
    more: "Mostrar mais",
    failed: "Não foi possível carregar a pesquisa. Verifique sua conexão.",
    retry: "Tentar novamente",
    language: "Idioma",
    all: "Todos os idiomas",
  },
  ru: {
    search: "Поиск",
    busy: "Идёт поиск…",
    found: "Найдено: #",
    none: "Ничего не найдено",
    instead: "Нет страниц с «{typed}». Показаны результаты для «{searched}».",
    missing: "Нет страниц с «{typed}».",
    more: "Показать ещё",
    failed: "Не удалось загрузить поиск. Проверьте подключение.",
    retry: "Повторить",
    language: "Язык",
    all: "Все языки",
  },
  zh: {
    search: "搜索",
    busy: "正在搜索…",
    found: "找到 # 条结果",
    none: "没有找到结果",
    instead: "没有页面包含“{typed}”，以下是“{searched}”的结果。",
    missing: "没有页面包含“{typed}”。",
    more: "显示更多",
    failed: "无法加载搜索，请检查网络连接。",
    retry: "重试",
    language: "语言",
    all: "所有语言",
  },
  "zh-Hant": {
    search: "搜尋",
    busy: "搜尋中…",
    found: "找到 # 筆結果",
    none: "找不到結果",
    instead: "沒有頁面包含「{typed}」，以下是「{searched}」的結果。",
    missing: "沒有頁面包含「{typed}」。",
    more: "顯示更多",
    failed: "無法載入搜尋，請檢查網路連線。",
    retry: "重試",
    language: "語言",
    all: "所有語言",
  },
};

const MOST_CHANGES = 3; // of each kind: a pasted error may hold dozens of words that no page has

/** The first few of some words. @param {string[]} words */
function someOf(words) {
  const rest = words.length > MOST_CHANGES ? ["…"] : [];
  return [...words.slice(0, MOST_CHANGES), ...rest].join(", ");
}

/**
 * What was searched for in place of the words that no page has, as a sentence or two.
 * @param {Change[]} changes
 * @param {Messages} says
 */
export function explain(changes, says) {
  const sentence = (/** @type {string} */ message, /** @type {Change[]} */ some) =>
    message.replace(/\{(typed|searched)\}/g, (_, /** @type {"typed" | "searched"} */ field) =>
      someOf(some.map((change) => change[field])),
    );
  const replaced = changes.filter((change) => change.searched);
  const dropped = changes.filter((change) => !change.searched);
  const sentences = [];
  if (replaced.length) sentences.push(sentence(says.instead, replaced));
  if (dropped.length) sentences.push(sentence(says.missing, dropped));
  return sentences.join(" ");
}
