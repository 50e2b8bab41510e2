import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { testStudy } from '../../test/support/study.ts';
import { loopbackTwilio } from '../../test/support/twilio.ts';
import { HOUR, LocalTime } from '../common/time.ts';
import { Lease } from '../engine/lease.ts';
import { personByCode } from '../study/people.ts';
import { deliverPractice } from './delivery.ts';
import { enqueue } from './outbox.ts';

const ROSTER =
  'id,name,phone,sms consent,start,timezone\na,{{id}} Alder,+15005550101,yes,2024-03-01,UTC\nb,,+15005550102,yes,2024-03-01,UTC';
const everyone = { filter: {} };
const send = (study, text = 'Hello', more = {}) =>
  study.finish(study.api.nudges.send({ audience: everyone, text, ...more }));
const states = async (study) => (await study.table('messages')).map(({ state }) => state);

async function liveStudy(twilio) {
  const study = await testStudy({ env: { KAIROS_TWILIO_URL: twilio.url } });
  await study.roster(ROSTER);
  await study.api.sending.connect(twilio.account);
  await study.api.sending.setLive({ live: true });
  return study;
}

test('the preview fills each text and says who is excluded or must wait', async () => {
  await using study = await testStudy({ template: 'mybehavior' });
  await study.roster(
    `${ROSTER}\nc,Cedar,+15005550103,yes,2024-03-01,Asia/Tokyo\nd,Elm,+15005550104,,2024-03-01,\ne,Hazel,+15005550105,yes,2024-03-11,`,
  );
  const preview = (text, kind = 'logistics') =>
    study.finish(study.api.nudges.preview({ audience: everyone, text, kind }));
  expect((await preview('Hi {{First name}}')).people).toMatchObject([
    { outcome: 'send', text: 'Hi {{id}}' },
    { outcome: 'excluded', reason: expect.stringMatching(/No value/) },
    { outcome: 'wait', at: '2024-03-07T09:00:00+09:00' },
    { outcome: 'excluded', reason: 'Has not agreed to texts' },
    { outcome: 'excluded', reason: 'Has not started yet' },
  ]);
  expect((await preview('Hi {name|there}')).people[1].text).toBe('Hi there');
  expect((await preview('Walk!', 'intervention')).recipients).toBe(0);
  await expect(preview('Hi {{nickname}}')).rejects.toThrow(/"nickname" is not a merge field/);
  expect(await states(study)).toEqual([]);
});

test('a live text goes once, practice ones never go, and the token stays out of the study', async () => {
  using twilio = await loopbackTwilio();
  await using study = await liveStudy(twilio);
  await study.api.sending.setLive({ live: false });
  await send(study, 'Practice');
  await study.api.sending.setLive({ live: true });
  const { batchId } = await send(study);
  await send(study, 'Hello', { batchId });
  await study.api.participants.setStatus({ ids: ['b'], status: 'paused' });
  await study.runEngine();
  await study.runEngine();
  expect(twilio.messages).toEqual([
    { To: '+15005550101', From: twilio.account.sender, Body: 'Hello', ValidityPeriod: String(8 * 3600) },
  ]);
  for (const name of readdirSync(study.dir).filter((file) => file.startsWith('study.db')))
    expect(readFileSync(join(study.dir, name)).includes(twilio.account.authToken)).toBe(false);
});

test('a dropped connection is uncertain, flagged and never repeated, and error 21610 blocks later texts', async () => {
  using twilio = await loopbackTwilio();
  await using study = await liveStudy(twilio);
  twilio.fault = ({ To }) => (To.endsWith('1') ? 'drop' : { status: 400, code: 21610 });
  await send(study);
  await study.runEngine();
  await study.runEngine();
  expect(await states(study)).toEqual(['uncertain', 'refused']);
  expect(twilio.messages).toHaveLength(1);
  expect((await study.api.participants.get({ id: 'a' })).flags).toMatchObject([{ kind: 'send-uncertain' }]);
  expect((await send(study)).reasons).toEqual([{ reason: 'Has opted out of texts', count: 1 }]);
});

test('an account fault halts sending until it is resumed', async () => {
  using twilio = await loopbackTwilio();
  await using study = await liveStudy(twilio);
  twilio.fault = () => ({ status: 400, code: 21606 });
  await send(study);
  await study.runEngine();
  expect((await study.api.sending.status()).halted).toMatch(/sender/);
  twilio.fault = () => undefined;
  await study.api.sending.resume();
  await study.runEngine();
  expect(await states(study)).toEqual(['sent', 'sent']);
});

test('an engine sends nothing while another holds the lease', async () => {
  await using study = await testStudy();
  await study.roster(ROSTER);
  await send(study);
  new Lease(study.store, study.core.clock).acquire();
  expect((await study.api.engine.runOnce()).ran).toBe(false);
  expect(await states(study)).toEqual(['queued', 'queued']);
});

test('whatever the zone and the sleeps, nothing goes in quiet hours, over a cap or stale', async () => {
  await using study = await testStudy();
  let count = 0;
  let sentInAll = 0;
  const zones = fc.constantFrom('America/New_York', 'Asia/Kolkata', 'Pacific/Auckland');
  const steps = fc.array(
    fc.record({ minutes: fc.oneof(fc.nat(90), fc.nat(3000)), queue: fc.nat(3), awake: fc.boolean() }),
    { minLength: 5, maxLength: 25 },
  );
  await fc.assert(
    fc.asyncProperty(zones, steps, async (timezone, script) => {
      const { id } = await study.api.participants.add({
        id: `p${count++}`,
        phone: '+15005550101',
        smsConsent: true,
        timezone,
      });
      const person = personByCode(study.store, id);
      let now = Date.parse('2024-03-08T00:00:00Z');
      for (const { minutes, queue, awake } of script) {
        now += minutes * 60_000;
        for (let index = 0; index < queue; index++)
          enqueue(study.store, person, { cause: `${now}:${index}`, kind: 'logistics', body: 'x' }, now);
        if (awake) while (deliverPractice(study.store, now));
      }
      const sent = study.store.all(
        "SELECT attempted_at AS at, created_at AS queued FROM messages WHERE participant_id = ? AND state = 'sent'",
        person.id,
      );
      const local = new LocalTime(timezone);
      for (const { at, queued } of sent) {
        expect(local.minuteOf(at)).toSatisfy((minute) => minute >= 9 * 60 && minute < 20 * 60);
        expect(at - queued).toBeLessThan(38 * HOUR);
        expect(sent.filter((other) => local.dayOf(other.at) === local.dayOf(at)).length).toBeLessThanOrEqual(4);
      }
      sentInAll += sent.length;
    }),
    { numRuns: 60 },
  );
  expect(sentInAll).toBeGreaterThan(100);
});
