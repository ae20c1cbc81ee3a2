// How the page's dates are written.

const language = document.documentElement.lang;

/**
 * Follows the browser's region where it speaks the page's language, but keeps the calendar and digits of the document and its certificate.
 * @param {Intl.DateTimeFormatOptions} options
 */
export function dateFormat(options) {
  const regional = navigator.languages.find((tag) => tag.split("-")[0] === language);
  return new Intl.DateTimeFormat(regional ?? language, { calendar: "gregory", numberingSystem: "latn", ...options });
}
