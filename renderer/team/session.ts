import type { SessionState } from '../../main/common/team.ts';
import { watched } from '../app/connection.ts';

/** The server could not be reached, so the same call may work later. */
export class OfflineError extends Error {
  constructor() {
    super('The server cannot be reached. What you have written is kept; try again in a moment.');
  }
}

/** Undefined until the server has said. */
export const session = watched<SessionState | undefined>(undefined);

const PROXY_FAILURES = [502, 503, 504];

export async function reach(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request).catch((error: unknown) => {
    throw error instanceof TypeError ? new OfflineError() : error;
  });
  if (PROXY_FAILURES.includes(response.status)) throw new OfflineError();
  return response;
}

export async function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  const response = await reach(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const answer = (await response.json()) as Answer & { message?: string };
  if (response.status === 429) throw new Error('Too many tries. Wait a minute, then try again.');
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

const LAST_ACCOUNT = 'last account';

/** Asks the server where we stand, which also keeps the session alive. */
export async function renewSession(): Promise<void> {
  const next = await post<SessionState>('/auth/session');
  if (next.state === 'signed-in') {
    // Drafts outlast an idle sign-out, but never pass to someone else.
    if (sessionStorage.getItem(LAST_ACCOUNT) !== next.id) sessionStorage.clear();
    sessionStorage.setItem(LAST_ACCOUNT, next.id);
  }
  if (JSON.stringify(next) !== JSON.stringify(session.get())) session.set(next);
}

export async function signOut(): Promise<void> {
  await post('/auth/sign-out');
  sessionStorage.clear();
  location.replace('/');
}
