export type ErrorCode = 'BAD_REQUEST' | 'NOT_FOUND' | 'CONFLICT' | 'FORBIDDEN' | 'CANCELLED' | 'LOCKED';

/** An expected failure. Its message is shown as it stands, so it names the cause and what to do. */
export class UserError extends Error {
  readonly code: ErrorCode;

  constructor(message: string, code: ErrorCode = 'BAD_REQUEST') {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  const code = (error as { code?: unknown } | undefined)?.code;
  if (code === 'ENOSPC' || code === 'SQLITE_FULL') return 'The disk is full. Free some space, and try again.';
  if (code === 'EDQUOT' || code === 'EFBIG' || code === 'SQLITE_IOERR_WRITE')
    return 'The disk refused a write, and may be full. Free some space, and try again.';
  return error instanceof Error ? error.message : String(error);
}

type Issue = { message: string; path?: ReadonlyArray<PropertyKey | { key: PropertyKey }> };

/** The first validation problem as a sentence, with the place where it was found. */
export function describeIssues([issue]: readonly Issue[]): string {
  if (!issue) return 'The input is not valid.';
  // The project's own messages are whole sentences that already name the place.
  if (issue.message.endsWith('.') || !issue.path?.length) return issue.message;
  const place = issue.path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return `${place}: ${issue.message}`;
}
