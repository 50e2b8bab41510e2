import { expect, test } from 'vitest';
import { kairos, kairosJson } from '../support/cli.ts';
import { liveStudy, phoneOf } from '../support/live-study.ts';

test('a script previews, sends, withdraws someone and stops, and Twilio follows at once', async () => {
  const clock = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);
  const settings = { quietHours: { start: clock(6), end: clock(7) } };
  await using study = await liveStudy({
    zones: ['UTC', 'UTC'],
    now: new Date().toISOString(),
    service: true,
    settings,
  });
  const { twilio } = study;
  twilio.clock = Date.now;
  const { accountSid, authToken, sender } = twilio.serviceAccount;
  const env = {
    KAIROS_TWILIO_URL: twilio.url,
    TWILIO_ACCOUNT_SID: accountSid,
    TWILIO_AUTH_TOKEN: authToken,
    TWILIO_MESSAGING_SERVICE_SID: sender,
  };
  const json = (...args) => kairosJson(['--study', study.dir, ...args], env);
  const nudge = (text, ...more) => json('nudge', '--all', '--text', text, ...more);

  expect(await nudge('Hi {{first_name|there}}')).toMatchObject({ recipients: 2, excluded: 0 });
  expect(study.states()).toEqual([]);
  twilio.readFault = () => 'drop';
  expect(await nudge('Hello', '--send')).toMatchObject({ recipients: 2 });
  twilio.readFault = () => undefined;
  expect(await nudge('Hello', '--send')).toMatchObject({ recipients: 0, excluded: 2 });
  expect(await json('run', '--once')).toEqual({ ran: true, problems: [] });
  expect([study.received(0), study.received(1)]).toEqual([['Hello'], ['Hello']]);

  await nudge('Later', '--at', clock(2), '--send');
  expect(twilio.scheduled()).toHaveLength(2);
  await json('call', 'participants.setStatus', JSON.stringify({ ids: ['a'], status: 'withdrawn' }));
  expect(twilio.scheduled()).toMatchObject([{ to: phoneOf(1) }]);
  await json('stop');
  expect(twilio.scheduled()).toEqual([]);
  await json('resume');
  expect(await json('inbox', 'b', '--reply', 'How is it going?')).toHaveLength(2);
  expect(twilio.scheduled()).toHaveLength(1);

  const { stdout } = await kairos(['--study', study.dir, 'export', 'messages'], env);
  expect(stdout).toMatch(/^participant,.*Has withdrawn/s);
  expect(stdout).not.toMatch(/How is it going|\+1500/);
});
