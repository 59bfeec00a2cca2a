// DOM helpers. Strings are always inserted as text, never as markup.

const NOTICE_DURATION_MS = 6000;

export const getElement = (id) => document.getElementById(id);

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const createButton = (label, onclick, properties = {}) =>
  createElement("button", { type: "button", onclick, ...properties }, label);

/** Replace the children of the element `id` with one `tag` element for each of `texts`. */
export const setTextItems = (id, tag, texts) =>
  getElement(id).replaceChildren(...texts.map((text) => createElement(tag, {}, text)));

export const formatSentence = (text) =>
  `${text[0].toUpperCase()}${text.slice(1)}${/[.?…]$/.test(text) ? "" : "."}`;

let noticeTimer;

/** Show `text` for `NOTICE_DURATION_MS`, or with `isError` until the next notice replaces it. */
export function showNotice(text, isError = false) {
  const notice = getElement("notice");
  notice.textContent = text;
  notice.classList.toggle("error", isError);
  clearTimeout(noticeTimer);
  if (text && !isError) noticeTimer = setTimeout(clearNotice, NOTICE_DURATION_MS);
}

export const clearNotice = () => showNotice("");

export const showError = (error) => showNotice(formatSentence(error.message), true);
