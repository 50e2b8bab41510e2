import { z } from 'zod';
import { IsoDay } from './schemas.ts';

export const STAGE_LABELS = {
  screened: 'Screened',
  ineligible: 'Ineligible',
  invited: 'Invited',
  declined: 'Declined',
  enrolled: 'Enrolled',
  completed: 'Completed',
  lost: 'Lost',
  withdrawn: 'Withdrawn',
} as const;
export type Stage = keyof typeof STAGE_LABELS;
export const STAGES = Object.keys(STAGE_LABELS) as Stage[];

/** The stages that staff record by hand, with a reason. */
export const EXITS = ['ineligible', 'declined', 'lost', 'withdrawn'] as const;
export type Exit = (typeof EXITS)[number];

export const INCIDENT_LABELS = { 'adverse-event': 'Adverse event', deviation: 'Deviation' } as const;
export const SEVERITY_LABELS = {
  mild: 'Mild',
  moderate: 'Moderate',
  severe: 'Severe',
  'life-threatening': 'Life-threatening',
  fatal: 'Fatal',
} as const;
export const RELATEDNESS_LABELS = {
  unassessed: 'Not assessed yet',
  unrelated: 'Unrelated',
  unlikely: 'Unlikely',
  possible: 'Possible',
  probable: 'Probable',
  definite: 'Definite',
} as const;

const oneOf = <Key extends string>(labels: Record<Key, string>) => z.enum(Object.keys(labels) as Key[]);

export const IncidentDetails = z.object({
  type: oneOf(INCIDENT_LABELS),
  /** A few words, by which the table of harms groups events. */
  term: z.string().trim().min(1, 'Say in a few words what happened.').max(80),
  description: z.string().trim().max(5000),
  onset: IsoDay,
  learnedOn: IsoDay,
  severity: oneOf(SEVERITY_LABELS),
  serious: z.boolean(),
  relatedness: oneOf(RELATEDNESS_LABELS),
  action: z.string().trim().max(2000),
  reportedOn: IsoDay.nullable(),
});
export type IncidentDetails = z.infer<typeof IncidentDetails>;

export const LIST_LABELS = {
  approval: 'Prolific approval list',
  bonus: 'Prolific bonus list',
  table: 'Table of ids and amounts',
} as const;
export const ListFormat = oneOf(LIST_LABELS);
export type ListFormat = z.infer<typeof ListFormat>;

export const formatMoney = (hundredths: number, currency: string): string =>
  new Intl.NumberFormat('en', { style: 'currency', currency }).format(hundredths / 100);

export const SURVEY_LABELS = { qualtrics: 'Qualtrics', redcap: 'REDCap', prolific: 'Prolific', table: 'A table' };
