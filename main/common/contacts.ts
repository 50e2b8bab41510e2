export const CONTACT_LABELS = {
  reply: 'Replied',
  note: 'Note',
  call: 'Call',
  goal: 'Goal agreed',
  'follow-up': 'Follow-up',
  snooze: 'Snoozed',
  handover: 'Handed over',
  resolved: 'Resolved',
} as const;
export type ContactKind = keyof typeof CONTACT_LABELS;

/** The kinds of data whose coverage and silence are watched, by the daily figure that shows them. */
export const STREAMS = {
  entries: 'Logged events',
  steps: 'Steps',
  sleep_minutes: 'Sleep',
  heart_rate_bpm: 'Heart rate',
  food_kcal: 'Food',
} as const;
export type Stream = keyof typeof STREAMS;
