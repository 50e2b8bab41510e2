import { expect, test } from 'vitest';
import { launchApp, see } from '../support/app.ts';
import { zoneWhereItIs } from '../support/study-path.ts';
import { testStudy } from '../support/study.ts';
import { loopbackTwilio } from '../support/twilio.ts';

const PHONE = '+15005550101';

/** Texts through the Twilio SDK, on a clock that is stepped past each poll. */
async function textedStudy() {
  let now = Date.now() - 10 * 60_000;
  using twilio = await loopbackTwilio({ clock: () => now });
  const study = await testStudy({ template: 'snack-tracker', env: twilio.env, now: new Date(now).toISOString() });
  await study.api.trackers.add({ key: 'blood_sugar' });
  await study.api.participants.add({ id: 'p1', phone: PHONE, smsConsent: true, timezone: zoneWhereItIs(15) });
  await study.revise(({ tracking }) => tracking.surveys.push({ tracker: 'snacks', from: '12:00', to: '12:00' }));
  await study.readyForLive();
  await study.api.sending.setLive({ live: true });
  async function say(text) {
    twilio.receive(PHONE, text);
    study.setTime((now += 20_000));
    await study.runEngine(['receive', 'send']);
    return twilio.messages.at(-1).Body;
  }
  expect(await say('Two cookies about an hour ago')).toContain('Where were you?');
  expect(await say('at my desk')).toContain('Food: cookies; Quantity: 2; Place: work');
  expect(await say('sorry, three')).toContain('Quantity: 3');
  expect(await say('blood sugar 1100 fasting')).toContain('not 1100');
  await say('skip');
  await say('glucose 5 after lunch');
  expect(twilio.violations).toEqual([]);
  await study.api.sending.setLive({ live: false });
  await study.runEngine(['decide']);
  await study.core.closeStudy();
  return study;
}

test('an entry that was texted in parts shows on the page, and trackers are reviewed and designed', async () => {
  await using study = await textedStudy();
  await using app = await launchApp({ study: study.dir });
  const { page, button, goTo, choose, inspect } = app;

  await goTo('Trackers');
  await page.getByRole('tab', { name: 'Review' }).click();
  await see(page.locator('mark').first()).toBeVisible();
  await inspect('trackers-review');
  await page.keyboard.press('e');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('110');
  await page.keyboard.press('Enter');
  await see(page.getByRole('alert').filter({ hasText: 'Give a reason.' })).toBeVisible();
  await page.keyboard.type('Checked by phone');
  await page.keyboard.press('Enter');
  await see(page.getByText('1 of 1')).toBeVisible();
  await page.keyboard.press('x');
  await page.keyboard.type('Unclear');
  await page.keyboard.press('Enter');
  await see(page.getByText('Nothing to review')).toBeVisible();

  await page.getByRole('tab', { name: 'Surveys' }).click();
  await see(page.getByRole('region', { name: 'Snacks' })).toContainText('Still open: 1');
  await inspect('trackers-surveys');

  await goTo('Participants');
  await page.getByRole('link', { name: 'p1' }).click();
  await page.getByRole('tab', { name: 'Entries' }).click();
  const entries = page.getByRole('table', { name: 'Entries' });
  await see(entries.getByRole('row', { name: /Snacks/ })).toContainText('Food: cookies; Quantity: 3; Place: work');
  await see(entries).toContainText('Two cookies about an hour ago / at my desk / sorry, three');
  await button('Log an entry').click();
  await choose('Tracker', 'Snacks');
  await page.getByLabel('What they said').fill('popcorn at home');
  await page.keyboard.press('Enter');
  await see(page.getByRole('textbox', { name: 'Food' })).toHaveValue('popcorn');
  await button('Log it').click();
  await see(entries).toContainText('Food: popcorn; Place: home');
  await inspect('trackers-entries');

  await goTo('Trackers');
  await button('Draft from phrases').click();
  await page.getByLabel('Example phrases').fill('Ran 5 km, 7 out of 10\nCycled 20 km');
  await button('Draft it').click();
  await button('Add a field').click();
  await page.getByRole('group', { name: 'Field 5' }).getByLabel('Name', { exact: true }).fill('Pulse');
  await button('Add a score').click();
  await page.getByLabel('Try a sentence').fill('biked 3 miles, pulse 140, 8/10');
  const preview = page.getByRole('region', { name: 'Preview' });
  await see(preview.getByLabel('Distance (km)')).toHaveValue('4.83');
  await see(preview).toContainText('Total: 152.83');
  await inspect('trackers-designer');
  await button('Save').click();
  await see(page.getByRole('table', { name: 'Trackers' })).toContainText('Activity log');
  await page.getByRole('tab', { name: 'Library' }).click();
  await see(button('Add Sleep diary')).toBeVisible();

  await goTo('Settings');
  await button('Set up a model').click();
  await page.getByRole('textbox', { name: 'Model', exact: true }).fill('local');
  await button('See what would leave this computer').click();
  await see(page.getByText(/^It leaves as/)).toContainText('Two cookies at [address1] an hour ago, call [phone2]');
  await inspect('trackers-model');
  await page.keyboard.press('Escape');

  await goTo('Protocol');
  await page.getByRole('tab', { name: 'Surveys' }).click();
  await button('Schedule a survey').click();
  await inspect('trackers-schedule');
  expect(app.pageErrors).toEqual([]);
});
