import { UserError } from './errors.ts';
import { MAX_TEXT_LENGTH, MERGE_FIELDS } from './messages.ts';
import { formatCount, keyFrom, quoted } from './words.ts';

export type Part = string | { field: string; fallback: string | undefined };
export type MergeValues = Record<string, string | number | null | undefined>;

const FIELD = /\{\{([^{}]*)\}\}|\{([^{}]*)\}/;

/** Reads `{{field}}` and `{{field|fallback}}`. Single braces work too, so that a slip never reaches a phone. */
export function parseTemplate(template: string, protocol: { attributes: { key: string }[] }): Part[] {
  if (!template.trim()) throw new UserError('The message is empty.');
  const fields = [...Object.keys(MERGE_FIELDS), ...protocol.attributes.map(({ key }) => key)];
  // Splitting on two groups gives a literal and then both groups, over and over.
  const pieces: (string | undefined)[] = template.trim().split(FIELD);
  const parts = pieces.flatMap((piece, index): Part[] => {
    if (piece === undefined) return [];
    if (index % 3 === 0) {
      if (/[{}]/.test(piece))
        throw new UserError('The message has a brace without its partner. Write a field as {{first_name}}.');
      return [piece];
    }
    const [name = '', ...fallback] = piece.split('|');
    const field = fields.find(
      (candidate) => keyFrom(candidate).replaceAll('_', '') === keyFrom(name).replaceAll('_', ''),
    );
    if (!field)
      throw new UserError(`${quoted(name.trim())} is not a merge field. The fields are ${fields.join(', ')}.`);
    return [{ field, fallback: fallback.length > 0 ? fallback.join('|').trim() : undefined }];
  });
  if (parts.filter((part) => typeof part === 'string').join('').length > MAX_TEXT_LENGTH) {
    throw new UserError(
      `The message is over ${formatCount(MAX_TEXT_LENGTH)} characters, the most that a text can hold.`,
    );
  }
  return parts;
}

/** Values are put in once and never read again, so a name with braces stays a name. */
export function fillTemplate(parts: Part[], values: MergeValues): { text: string } | { problem: string } {
  let text = '';
  for (const part of parts) {
    const value = typeof part === 'string' ? part : (values[part.field] ?? part.fallback);
    if (value === undefined)
      return { problem: `No value for {{${(part as { field: string }).field}}}, and the message gives no fallback` };
    text += value;
  }
  if (!text.trim()) return { problem: 'The filled text is empty' };
  return text.length > MAX_TEXT_LENGTH ? { problem: 'The filled text is too long' } : { text };
}
