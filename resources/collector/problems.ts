/** Its message is for the person, as it stands. */
export class Problem extends Error {}

export const refused = (what: string): Problem =>
  new Problem(
    `This app is not allowed to use ${what}. You can allow it in your phone's settings. Everything else works without it.`,
  );

export function explain(error: unknown): string {
  if (error instanceof Problem) return error.message;
  if (error instanceof DOMException && error.name === 'QuotaExceededError')
    return "Your phone's storage is full, so this was not saved. Free some space, and try again. What you saved before is safe.";
  if (error instanceof DOMException && error.name === 'NotReadableError')
    return 'The file can no longer be read. Choose it again.';
  return 'That did not work. Close the app and open it again. It cannot save anything in a private window.';
}
