// Numbers, times and names as people read them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function number(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 1e9) return value.toExponential(2);
  return (size >= 100 ? WHOLE : THREE_DIGITS).format(value);
}

/** @param {string} name Such as "mg/m3". */
export function unit(name) {
  return name
    .replace(/(?<=[a-z])\^?2(?![\w.])/g, "²")
    .replace(/(?<=[a-z])\^?3(?![\w.])/g, "³")
    .replace(/^1\//, "per ");
}

/**
 * @param {number} value
 * @param {string} unitName
 */
export function quantity(value, unitName) {
  return `${number(value)} ${unit(unitName)}`.trim();
}

/**
 * @param {string} name
 * @param {string} [unitName]
 */
export function withUnit(name, unitName) {
  return unitName ? `${name} (${unit(unitName)})` : name;
}

/**
 * As 4:05 or 1:04:05.
 * @param {number} seconds
 * @param {number} [decimals]
 */
export function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** @param {string} name Such as "toxic_load.chlorine", which gives "Toxic load, chlorine". */
export function words(name) {
  // A time's name ends in its unit, which is shown with the value.
  const spaced = name.replace(/_s$/, "").replaceAll("_", " ").replaceAll(".", ", ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** @param {number} level */
export function floorName(level) {
  if (level === 0) return "Street level";
  return level > 0 ? `Floor ${level}` : `Basement ${-level}`;
}

/**
 * The largest of 1, 2, 5, 10, 20 and so on that is no more than this.
 * @param {number} value
 */
export function roundDown(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((digit) => digit * power <= value) ?? 1);
}
