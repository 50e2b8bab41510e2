/** How many of the unit that Kairos stores make one of each other unit. */
export type Units = Record<string, number>;

export const METRES = { m: 1, km: 1000, mi: 1609.344, yd: 0.9144, ft: 0.3048, cm: 0.01 };
export const KCAL = { kcal: 1, kJ: 1 / 4.184 };
export const MINUTES = { min: 1, s: 1 / 60, hr: 60, ms: 1 / 60_000 };
export const KILOGRAMS = { kg: 1, g: 0.001, lb: 0.45359237, st: 6.35029318 };
export const ACCELERATION = { 'm/s²': 1, g: 9.80665 };
export const GRAMS = { g: 1, mg: 0.001, mcg: 1e-6, kg: 1000, oz: 28.349523125 };
