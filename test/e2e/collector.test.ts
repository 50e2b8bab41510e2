import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { devices } from '@playwright/test';
import { encode } from 'uqr';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { samplesOf } from '../../main/observations/samples.ts';
import { launchApp } from '../support/app.ts';
import { launchChromium } from '../support/browser.ts';
import { kairos } from '../support/cli.ts';
import { drivePage, see } from '../support/page.ts';
import { RELAY_KEY, staticHost, testRelay } from '../support/phones.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testStudy } from '../support/study.ts';

const scratch = scratchFolder();
let browser, site;

beforeAll(async () => {
  await kairos(['collector', '--out', scratch.path('site')]);
  [browser, site] = await Promise.all([launchChromium(), staticHost(scratch.path('site'))]);
});
afterAll(async () => {
  await browser.close();
  await site[Symbol.asyncDispose]();
  scratch[Symbol.dispose]();
});

async function newPhone(options = {}) {
  const context = await browser.newContext({
    ...devices['Pixel 7'],
    viewport: { width: 320, height: 640 },
    deviceScaleFactor: 1,
    timezoneId: 'UTC',
    ...options,
  });
  const phone = await drivePage(await context.newPage());
  const tap = (name) => phone.button(name).first().tap();
  return {
    ...phone,
    context,
    tap,
    text: (text) => see(phone.page.getByText(text).first()).toBeVisible(),
    /** Spares the test the wait for the app's own timer. */
    until: (text) =>
      see(async () => {
        await phone.page.evaluate(() => dispatchEvent(new Event('online')));
        await see(phone.page.getByText(text).first()).toBeVisible({ timeout: 500 });
      }).toPass({ intervals: [100], timeout: 60_000 }),
    async snack(place) {
      await tap('Just now');
      await tap(place);
    },
    async reloadOffline() {
      await phone.page.waitForFunction(() => navigator.serviceWorker.controller);
      await phone.page.reload();
    },
    async downloaded(name) {
      const [download] = await Promise.all([phone.page.waitForEvent('download'), tap(name)]);
      return download.path();
    },
    [Symbol.asyncDispose]: () => context.close(),
  };
}

async function newStudy() {
  const study = await testStudy({ now: new Date().toISOString() });
  await study.revise((protocol) => {
    protocol.tracking.trackers = ['snacks', 'exercise', 'mood_episodes'];
    protocol.collector.information = 'We study when people snack.';
  });
  await study.api.participants.add({ id: 'p1', start: new Date().toISOString().slice(0, 10) });
  return study;
}

async function agree({ page, button }) {
  await button('I agree to take part').waitFor();
  for (const yes of await page.getByRole('radio', { name: 'Yes' }).all()) await yes.check();
  await button('I agree to take part').click();
}

const placesIn = async (study) =>
  (await study.table('entries')).filter(({ tracker }) => tracker === 'snacks').map(({ location }) => location);

test('a phone pairs with the window through a relay, and each entry arrives once though the relay is wiped', async () => {
  await using study = await newStudy();
  await using relay = await testRelay();
  await using app = await launchApp({ study: study.dir, env: { KAIROS_RELAY_KEY: RELAY_KEY } });
  await app.goTo('Phones');
  await app.page.getByLabel('Address of the app').fill(site.url);
  await app.page.getByLabel('Address of the relay').fill(relay.url);
  await app.inspect('phones-set-up');
  await app.button('Check and save').click();
  await see(app.page.getByText('Phones can be paired')).toBeVisible();
  await app.page.getByRole('tab', { name: 'Pair', exact: true }).click();
  await app.choose('Participant', 'p1');
  await app.button('Show a code').click();
  await app.button('Copy the link').click();
  await app.button('Copied').waitFor();
  const link = await app.electron.evaluate(({ clipboard }) => clipboard.readText());
  await app.inspect('phones-pair');

  await using phone = await newPhone({
    permissions: ['geolocation', 'accelerometer', 'gyroscope'],
    geolocation: { latitude: 51.5, longitude: -0.12 },
  });
  await phone.page.goto(link);
  await phone.tap('Pair this phone');
  await phone.until('We study when people snack.');
  await phone.inspect('phone-consent');
  await agree(phone);
  await phone.snack('home');
  await phone.until('All sent');
  await phone.inspect('phone-log');

  await phone.context.setOffline(true);
  await phone.snack('work');
  await phone.text('1 waiting');
  await phone.reloadOffline();
  await phone.page.getByLabel('Say it in a sentence').fill('ate two cookies at the cafe');
  await phone.tap('Fill it in for me');
  await see(phone.page.getByLabel('What did you have?')).toHaveValue('cookies');
  await phone.inspect('phone-form');
  await phone.tap('Save');
  await phone.tap('Review');
  await phone.text('There is no connection');
  await phone.inspect('phone-review');

  await relay.wipe();
  await phone.context.setOffline(false);
  await phone.until('All sent');
  await app.page.getByRole('tab', { name: 'Paired' }).click();
  await see(app.page.getByRole('row', { name: /p1/ })).toBeVisible();
  await app.inspect('phones-paired');
  expect(await placesIn(study)).toEqual(['home', 'work', 'other']);

  await phone.tap('Log');
  await phone.tap('Record a walk');
  await phone.page.evaluate(
    () =>
      void setInterval(
        () =>
          dispatchEvent(
            new DeviceMotionEvent('devicemotion', { accelerationIncludingGravity: { x: 0, y: 9.8, z: 1 } }),
          ),
        100,
      ),
  );
  await phone.text(/^1 position and [1-9]/);
  await phone.tap('Finish the walk');
  const jpeg = await phone.page.screenshot({ type: 'jpeg' });
  const exif = Buffer.from('\xff\xe1\x00\x16Exif\0\0GPS of my home', 'latin1');
  await phone.page.getByLabel('Add a photo').setInputFiles({
    name: 'a.jpg',
    mimeType: 'image/jpeg',
    buffer: Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]),
  });
  await phone.tap('lunch');
  await phone.tap('Messages');
  await phone.page.getByLabel('Your message').fill('Can we talk <b>today</b>?');
  await phone.tap('Send');
  await phone.text('Can we talk <b>today</b>?');
  await phone.inspect('phone-messages');
  await phone.tap('More');
  const log = `participant,time,lat,lon\np1,${new Date(Date.now() - 3_600_000).toISOString()},48.8,2.3\n`;
  await phone.page
    .getByLabel('Choose a file')
    .setInputFiles({ name: 'places.csv', mimeType: 'text/csv', buffer: Buffer.from(log) });
  await phone.until('places.csv: Received, with 1 new record.');
  await phone.inspect('phone-more');
  expect(samplesOf(study.store, 1, 'location').map(({ values }) => values[0])).toEqual([48.8, 51.5]);
  expect(samplesOf(study.store, 1, 'motion')[0].values[1]).toBeCloseTo(9.8);
  expect(study.store.value('SELECT image FROM food_photos').toString('latin1')).not.toMatch(/Exif|my home/);
  expect(readFileSync(await phone.downloaded('Add 19:00 to my calendar'), 'utf8')).toMatch(
    /T190000\r\n[^]*RRULE:FREQ=DAILY/,
  );
  expect(readFileSync(await phone.downloaded('Download what I sent'), 'utf8')).toContain('"food": "cookies"');

  await phone.tap('Withdraw from the study');
  await phone.tap('Yes, withdraw');
  await phone.until('The study knows');
  expect([...phone.pageErrors, ...app.pageErrors]).toEqual([]);
});

test('the same goes by file, with one lost and one read twice', async () => {
  await using study = await newStudy();
  const cli = (...args) => kairos(['--study', study.dir, 'phones', ...args]);
  await study.api.phones.connect({ site: site.url });
  await using phone = await newPhone();
  async function exchange(...earlier) {
    const sent = await phone.downloaded('Send a file');
    await cli('read', sent, ...earlier, sent);
    await cli('answer', '--out', scratch.path('answer.txt'));
    await phone.page.getByLabel('Open the answer').setInputFiles(scratch.path('answer.txt'));
  }

  // The camera is a canvas that shows the code.
  const { data } = encode((await study.api.phones.invite({ participant: 'p1' })).link, { border: 4 });
  await phone.page.goto(site.url);
  await phone.inspect('phone-pairing');
  await phone.page.evaluate((rows) => {
    const canvas = Object.assign(document.createElement('canvas'), { width: rows.length * 6, height: rows.length * 6 });
    const pen = canvas.getContext('2d');
    const draw = () =>
      rows.forEach((row, y) =>
        row.forEach((dark, x) => ((pen.fillStyle = dark ? '#000' : '#fff'), pen.fillRect(x * 6, y * 6, 6, 6))),
      );
    navigator.mediaDevices.getUserMedia = async () => (setInterval(draw, 200), canvas.captureStream());
  }, data);
  await phone.tap('Scan the code');
  await exchange();
  await agree(phone);

  await phone.context.setOffline(true);
  await phone.snack('home');
  await phone.tap('Review');
  await phone.text('3 waiting');
  await phone.downloaded('Send a file');
  await phone.reloadOffline();
  await phone.snack('other');
  await phone.tap('Edit');
  await phone.page.getByLabel('work').tap();
  await phone.tap('Save');
  await phone.context.setOffline(false);
  await phone.tap('Review');
  await exchange();
  await phone.text('The study has everything');
  expect(await placesIn(study)).toEqual(['home', 'work']);

  await phone.tap('More');
  await phone.page.evaluate(
    () => (navigator.geolocation.getCurrentPosition = (_, fail) => fail({ code: 1, PERMISSION_DENIED: 1 })),
  );
  await phone.page.getByLabel('Send my location').tap();
  await phone.text('not allowed to use your location');
  await phone.tap('Log');
  await phone.page.evaluate(() => {
    IDBObjectStore.prototype.add = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await phone.snack('home');
  await phone.text('storage is full, so this was not saved');
  expect(phone.pageErrors).toEqual([]);
});

test('an iPhone is told to install first, and the whole app is under 150 kB compressed', async () => {
  await using phone = await newPhone();
  await phone.page.addInitScript(() => (navigator.standalone = false));
  await phone.page.goto(`${site.url}#k1${'a'.repeat(43)}0`);
  await phone.text('Add to Home Screen');
  await see(phone.button('Pair this phone')).toHaveCount(0);
  await phone.inspect('phone-install');
  const sizes = readdirSync(scratch.path('site')).map(
    (name) => gzipSync(readFileSync(scratch.path('site', name))).length,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
});

test("the window's preview pairs with a demo participant", async () => {
  await kairos(['demo', '--study', scratch.path('demo'), '--participants', '3', '--days', '28']);
  await using app = await launchApp({ study: scratch.path('demo') });
  await app.goTo('Phones');
  await app.button('Pair the preview').click();
  await agree(app);
  await app.button('Messages').click();
  await app.page.getByLabel('Your message').fill('Could you ring me?');
  await app.button('Send').click();
  await see(app.page.getByText('All sent')).toBeVisible();
  await app.button('Today').click();
  await app.button('Move up').first().click();
  await app.button('Done').first().click();
  await app.button('Remove').last().click();
  await see(app.button('Remove')).toHaveCount(2);
  await see(app.page.getByText('All sent')).toBeVisible();
  await app.inspect('phones-preview');
  await app.button('Review').click();
  await see(app.page.getByText('Received')).toHaveCount(6);
  await app.page.getByRole('link', { name: /^Inbox/ }).click();
  await see(app.page.getByText('Could you ring me?').first()).toBeVisible();
  expect(app.pageErrors).toEqual([]);
});
