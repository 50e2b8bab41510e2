import { csvFormatRows } from 'd3-dsv';

export const prolificId = (index) => `5e${index.toString(16).padStart(21, '0')}a`;

const csv = (rows) => `${csvFormatRows(rows)}\n`;

/** A Qualtrics export. `questions` maps ids to wordings, and each response maps those ids, and any metadata, to answers. */
export function qualtricsFile(questions, responses) {
  const wordings = {
    StartDate: 'Start Date',
    Status: 'Response Type',
    IPAddress: 'IP Address',
    Finished: 'Finished',
    ResponseId: 'Response ID',
    RecipientFirstName: 'Recipient First Name',
    ...questions,
  };
  const names = Object.keys(wordings);
  const rows = responses.map((response, index) => {
    const all = {
      StartDate: '2020-01-15 10:00:00',
      Status: 'IP Address',
      IPAddress: '192.0.2.7',
      Finished: 'True',
      ResponseId: `R_${index}`,
      ...response,
    };
    return names.map((name) => all[name] ?? '');
  });
  return csv([names, Object.values(wordings), names.map((name) => JSON.stringify({ ImportId: name })), ...rows]);
}

export const prolificFile = (rows) =>
  csv([
    ['Submission id', 'Participant id', 'Status', 'Started at', 'Time taken', 'Age'],
    ...rows.map(({ id, status = 'APPROVED', age }, index) => [
      prolificId(9000 + index),
      id,
      status,
      '2020-01-14T09:00:00.123000Z',
      600,
      age,
    ]),
  ]);

export const BODY_QUESTIONS = {
  PROLIFIC_PID: 'PROLIFIC_PID',
  Q1: 'How old are you?',
  Q2: 'Are you trying to lose weight?',
  Q3: 'How tall are you?',
  Q4: 'What is your weight (in pounds)?',
};
