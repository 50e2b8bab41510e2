const GSM = /^[\n\r -_a-~£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà€]*$/;
const DOUBLE_IN_GSM = new Set('^{}\\[]~|€');

/** One character outside the GSM alphabet, such as a curly quote, more than halves what a segment holds. */
export const needsUnicode = (text: string): boolean => !GSM.test(text);

/** The parts in which a text travels and is billed. No character is split between two. */
export function countSegments(text: string): number {
  const unicode = needsUnicode(text);
  const [alone, perPart] = unicode ? [70, 67] : [160, 153];
  let [total, used, parts] = [0, 0, 1];
  for (const character of text) {
    const size = unicode ? character.length : DOUBLE_IN_GSM.has(character) ? 2 : 1;
    total += size;
    if (used + size > perPart) [used, parts] = [0, parts + 1];
    used += size;
  }
  return total <= alone ? 1 : parts;
}
