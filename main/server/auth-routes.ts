import { Hono } from 'hono';
import { z } from 'zod';
import { MIN_PASSWORD_LENGTH, type SessionState } from '../common/team.ts';
import type { Actor } from '../rpc/actor.ts';
import type { Accounts } from './accounts.ts';
import { CLIENT_HEADER } from './auth.ts';
import { clientAddress, smallBody, type ServerEnv } from './guards.ts';

/** The library has many more, such as open sign-up and switching the second factor off. */
const LIBRARY_PATHS = [
  '/sign-in/email',
  '/sign-out',
  '/change-password',
  '/two-factor/enable',
  '/two-factor/verify-totp',
  '/two-factor/verify-backup-code',
];

const Token = z.object({ token: z.string() });
const Joining = Token.extend({
  password: z.string().min(MIN_PASSWORD_LENGTH, `A password has at least ${MIN_PASSWORD_LENGTH} characters.`).max(128),
  name: z.string().optional(),
  email: z.string().optional(),
});

export const authRoutes = (accounts: Accounts, behindProxy: boolean, onJoined: (actor: Actor) => void) =>
  new Hono<ServerEnv>()
    .use(smallBody)

    // The window calls this when its user does something. Nothing else keeps a session alive.
    .post('/session', async (c) => {
      const { headers, response } = await accounts.auth.api.getSession({
        headers: c.req.raw.headers,
        returnHeaders: true,
      });
      const user = response?.user;
      const session: SessionState = user?.twoFactorEnabled
        ? { state: 'signed-in', id: user.id, name: user.name }
        : { state: user ? 'needs-second-factor' : 'signed-out' };
      return Response.json(session, { headers });
    })

    .post('/invitation', async (c) => {
      const { name, email, role } = await accounts.invitation(Token.parse(await c.req.json()).token);
      return c.json({ name, email, role });
    })

    .post('/join', async (c) => {
      const { token, password, ...own } = Joining.parse(await c.req.json());
      const { actor, headers } = await accounts.join(token, password, own);
      onJoined(actor);
      return Response.json({}, { headers });
    })

    .on('POST', LIBRARY_PATHS, async (c) => {
      const headers = new Headers(c.req.raw.headers);
      headers.set(CLIENT_HEADER, clientAddress(c, behindProxy));
      headers.delete('content-length');
      // Every sign-in needs the second factor, and every session ends when idle.
      const body = JSON.stringify({ ...(await c.req.json<object>()), trustDevice: undefined, rememberMe: undefined });
      return accounts.auth.handler(new Request(c.req.url, { method: 'POST', headers, body }));
    });
