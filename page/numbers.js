/** Whole numbers of any size, for people. */

/**
 * A number in groups of three digits, or as a power of ten once that is too long.
 * @param {bigint | string} number
 * @param {number} [most] The most digits that are written out.
 */
export function brief(number, most = 15) {
  const text = String(number);
  const [sign, digits] = text.startsWith("-") ? ["−", text.slice(1)] : ["", text];
  if (digits.length <= most) return sign + digits.replace(/\B(?=(\d{3})+$)/g, ",");
  const isRound = /^0*$/.test(digits.slice(4));
  const lead = `${digits[0]}.${digits.slice(1, 4)}`.replace(/\.?0*$/, "");
  return `${isRound ? "" : "≈"}${sign}${lead === "1" ? "" : `${lead}×`}10${raised(digits.length - 1)}`;
}

/**
 * A coordinate. A long one keeps its last digits, which tell a cell from its neighbour.
 * @param {bigint} number
 */
export function coordinate(number) {
  const text = String(number);
  return text.length <= 40 ? text : `${text.slice(0, 6)}…${text.slice(-9)} (${text.replace("-", "").length} digits)`;
}

/** @param {number} exponent */
export function raised(exponent) {
  return [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
}

/**
 * About the bits that a number takes: up to three more.
 * @param {bigint} number
 */
export function bitsOf(number) {
  return 4 * number.toString(16).length;
}

/**
 * The base-10 logarithm of a number, where that of 0 is taken as 0.
 * @param {string} digits
 */
export function log10(digits) {
  const lead = digits.slice(0, 15);
  return Math.log10(Math.max(1, Number(lead))) + digits.length - lead.length;
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
export function clamp(number, least, most) {
  return Math.min(most, Math.max(least, number));
}

// biome-ignore-start lint/complexity/useMathMinMax: `Math` takes no big integers.
export const lesser = (/** @type {bigint} */ one, /** @type {bigint} */ other) => (one < other ? one : other);
export const greater = (/** @type {bigint} */ one, /** @type {bigint} */ other) => (one > other ? one : other);
// biome-ignore-end lint/complexity/useMathMinMax: as above.
