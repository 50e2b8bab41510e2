import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { createMiddleware } from 'hono/factory';
import type { Actor } from '../rpc/actor.ts';
import type { Accounts } from './accounts.ts';

export type ServerEnv = { Bindings: HttpBindings; Variables: { actor: Actor; procedure?: string } };

/** In the shape of the router's own errors, so that its client shows the message. */
export function refusal(
  c: Context,
  status: 400 | 401 | 403 | 404 | 409 | 413 | 500,
  code: string,
  message: string,
): Response {
  const error = { defined: false, code, status, message };
  return c.json(c.req.path.startsWith('/rpc/') ? { json: error } : error, status);
}

const limitTo = (maxSize: number) =>
  bodyLimit({ maxSize, onError: (c) => refusal(c, 413, 'PAYLOAD_TOO_LARGE', 'The request is too large.') });

export const smallBody = limitTo(16 * 1024);
export const callBody = limitTo(8 * 1024 * 1024);

/** Browsers name the page behind every request that can change something. Only Kairos's own may. */
export const sameOrigin = (origins: string[]) =>
  createMiddleware(async (c, next) => {
    if (c.req.method === 'GET' || c.req.method === 'HEAD' || origins.includes(c.req.header('origin') ?? ''))
      return next();
    return refusal(c, 403, 'FORBIDDEN', `Open Kairos at ${origins[0]}. Requests from elsewhere are refused.`);
  });

export const signedIn = (accounts: Accounts) =>
  createMiddleware<ServerEnv>(async (c, next) => {
    const actor = await accounts.actorFor(c.req.raw.headers);
    if (!actor) return refusal(c, 401, 'UNAUTHORIZED', 'Sign in first.');
    c.set('actor', actor);
    return next();
  });

/** A proxy appends the address that it saw. Anything before that came from the client and may be made up. */
export function clientAddress(c: Context<ServerEnv>, behindProxy: boolean): string {
  const forwarded = behindProxy ? c.req.header('x-forwarded-for')?.split(',').at(-1)?.trim() : undefined;
  return forwarded ?? c.env.incoming.socket.remoteAddress ?? '';
}
