import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { testStudy } from '../../../test/support/study.ts';

const CLEAN =
  'id,name,phone,timezone,start_date,sms_consent,weight\n007,Zoë Alder,+447400123456,Europe/London,2024-01-31,yes,70.5\np2,,,,2024-02-01,no,\n';

async function enrolled(content) {
  await using study = await testStudy();
  expect((await study.roster(content)).badRows).toEqual([]);
  return await study.table('participants');
}

test.for(
  Object.entries({
    'a European spreadsheet': () =>
      '\ufeffWave 1;;\r\n\r\nParticipant ID;Full Name;Mobile;Time Zone;Start Date;SMS Consent;Weight (kg)\r\n007;Zoë Alder;07400 123456;europe/london;31.01.2024;Y;70,5\r\n;;;;;;\r\np2;;;;01.02.2024;N;\r\n',
    'UTF-16 with tabs': () => Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
    'month-first dates': () => CLEAN.replace('2024-01-31', '1/31/24').replace('2024-02-01', '2/1/24'),
    'a workbook': () => {
      const date = (text) => ({ value: new Date(text), type: Date, format: 'dd/mm/yyyy' });
      const rows = [
        ['Roster'],
        CLEAN.split('\n')[0].split(','),
        ['007', 'Zoë Alder', 447400123456, 'Europe/London', date('2024-01-31'), true, 70.5],
        ['p2', null, null, null, date('2024-02-01'), false],
      ];
      return writeWorkbook(rows).toBuffer();
    },
  }),
)('%s gives the same people as a clean file', async ([, make]) => {
  const clean = await enrolled(CLEAN);
  expect(clean[0]).toMatchObject({
    participant: '007',
    name: 'Zoë Alder',
    start_date: '2024-01-31',
    sms_consent: 'yes',
    weight: '70.5',
  });
  expect(await enrolled(await make())).toEqual(clean);
});

test('bad rows are listed by line, and the rest are enrolled', async () => {
  await using study = await testStudy();
  const report = await study.roster('id,name,age\na,"two\nlines",30\n\nb,,300\n,nameless,\na,other,\nc,,\n');
  expect(report.added).toBe(2);
  expect(report.badRows.map(({ line }) => line)).toEqual([5, 6, 7]);
});

test.for([
  ['', /empty/],
  ['name\nAlder\n', /no id column/],
  ['id,start\na,01/02/2024\n', /line 2 .* day or the month first/],
  ['id,name,phone\na,Alder,\nb,Bir', /cut short/],
  [Buffer.from('id,name\na,Zoë\n', 'latin1'), /not UTF-8/],
])('%j is refused and changes nothing', async ([content, cause]) => {
  await using study = await testStudy();
  await expect(study.roster(content)).rejects.toThrow(cause);
  expect((await study.api.participants.list()).total).toBe(0);
});

test('an old roster does not undo a later no', async () => {
  await using study = await testStudy();
  await study.roster(CLEAN);
  await study.api.participants.update({ id: '007', smsConsent: false });
  expect(await study.roster(CLEAN)).toMatchObject({ added: 0, updated: 0 });
  expect((await study.api.participants.get({ id: '007' })).smsConsent).toBe(false);
});
