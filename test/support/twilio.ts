import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Ajv } from 'ajv';
import { sharedPath } from './scratch.ts';

const ACCOUNT = { accountSid: `AC${'1'.repeat(32)}`, authToken: 'loopback-token', sender: '+15005550006' };
const MESSAGES = '/2010-04-01/Accounts/{AccountSid}/Messages.json';

/** Checks a request against Twilio's published description, which lies beside the project where it is available. */
function specValidator() {
  const path = sharedPath('twilio-messages.openapi.json');
  if (!existsSync(path)) return undefined;
  const { paths, components } = JSON.parse(readFileSync(path, 'utf8'));
  const ajv = new Ajv({ strict: false, coerceTypes: true, validateFormats: false });
  const query = Object.fromEntries(
    paths[MESSAGES].get.parameters
      .filter((parameter) => parameter.in === 'query')
      .map(({ name, schema }) => [name, schema]),
  );
  const schemas = {
    POST: paths[MESSAGES].post.requestBody.content['application/x-www-form-urlencoded'].schema,
    GET: { type: 'object', properties: query },
  };
  const validators = Object.fromEntries(
    Object.entries(schemas).map(([method, schema]) => [
      method,
      ajv.compile({ ...schema, additionalProperties: false, components }),
    ]),
  );
  return (method, fields) =>
    validators[method]({ ...fields }) ? undefined : ajv.errorsText(validators[method].errors);
}

/** A stand-in for Twilio on loopback. `fault(fields)` may answer with `{ status, code }`, or `'drop'` to accept and hang up. */
export async function loopbackTwilio() {
  const validate = specValidator();
  const twilio = {
    account: ACCOUNT,
    validatesAgainstSpec: Boolean(validate),
    messages: [],
    violations: [],
    fault: (_fields) => undefined,
  };

  const server = createServer(async (request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const refuse = (status, code) => reply(status, { status, code, message: `Error ${code}`, more_info: '' });
    const url = new URL(request.url, 'http://127.0.0.1');
    const fields = Object.fromEntries(
      request.method === 'POST' ? new URLSearchParams(await text(request)) : url.searchParams,
    );

    if (request.headers.authorization !== `Basic ${btoa(`${ACCOUNT.accountSid}:${ACCOUNT.authToken}`)}`)
      return refuse(401, 20003);
    if (url.pathname !== MESSAGES.replace('{AccountSid}', ACCOUNT.accountSid)) return refuse(404, 20404);
    const incomplete =
      request.method === 'POST' &&
      !(/^\+\d+$/.test(fields.To) && fields.Body && (fields.From || fields.MessagingServiceSid));
    const violation =
      validate?.(request.method, fields) ?? (incomplete ? 'To, Body and a sender are required' : undefined);
    if (violation) {
      twilio.violations.push(violation);
      return refuse(400, 20001);
    }
    if (request.method === 'GET') return reply(200, { messages: [], next_page_uri: null, page: 0, page_size: 50 });

    const fault = twilio.fault(fields);
    if (fault?.status) return refuse(fault.status, fault.code);
    twilio.messages.push(fields);
    if (fault === 'drop') return request.socket.destroy();
    reply(201, { sid: `SM${randomBytes(16).toString('hex')}`, status: 'queued', to: fields.To, body: fields.Body });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(twilio, {
    url,
    env: {
      KAIROS_TWILIO_URL: url,
      TWILIO_ACCOUNT_SID: ACCOUNT.accountSid,
      TWILIO_AUTH_TOKEN: ACCOUNT.authToken,
      TWILIO_FROM: ACCOUNT.sender,
    },
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  });
}
