import { UserError } from '../common/errors.ts';

export type Listening = {
  port: number;
  host?: string;
  /** The address that people open, where it is not this machine's loopback. */
  url?: string;
  behindProxy?: boolean;
  tls?: { cert: Buffer; key: Buffer };
};

const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];

/** The interface to listen on. Passwords and health data never cross a network in the clear. */
export function checkedHost({ host, url, behindProxy, tls }: Listening): string {
  const exposed = behindProxy || Boolean(tls);
  if (host !== undefined && !LOOPBACK.includes(host) && !exposed) {
    throw new UserError(`To listen on ${host}, give --tls-cert and --tls-key, or --behind-proxy.`);
  }
  if (exposed && URL.parse(url ?? '')?.protocol !== 'https:')
    throw new UserError('Give --url, the https:// address that people will open.');
  if (!exposed && url !== undefined)
    throw new UserError('--url goes with --tls-cert and --tls-key, or with --behind-proxy.');
  return host ?? (tls ? '0.0.0.0' : '127.0.0.1');
}

/** The pages that may call the server. Links are made from the first. */
export const originsOf = ({ url }: Listening, port: number): string[] =>
  url ? [new URL(url).origin] : [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
