// Sentences and numbers in the page's language. script_words.py puts them in the page.

export const words = JSON.parse(document.querySelector("[data-words]").dataset.words);

export function numerals(number, decimals = 0) {
  const english = number.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: 4 });
  return english.replace(/[.,]/g, (mark) => (mark === "." ? words.decimalMark : words.groupingMark));
}

export function filled(text, values) {
  const shown = (value) => (typeof value === "number" ? numerals(value) : value);
  return text.replace(/%\((\w+)\)s|%%/g, (_, name) => (name ? shown(values[name]) : "%"));
}

// As the server reads it: with either decimal mark, and with full-width digits too.
export const typedPercent = (text) => parseFloat(text.normalize("NFKC").replace(/[,。]/, ".").replace("−", "-"));
