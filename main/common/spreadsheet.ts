/** A leading apostrophe keeps a spreadsheet from running text as a formula. A phone number can do no harm. */
export const inert = (text: string): string => (/^[=+\-@\t\r]/.test(text) && !/^\+\d+$/.test(text) ? `'${text}` : text);
