export const MESSAGE_STATES = ['queued', 'sending', 'sent', 'refused', 'failed', 'uncertain', 'cancelled'] as const;
export type MessageState = (typeof MESSAGE_STATES)[number];

export const MESSAGE_STATE_LABELS: Record<MessageState, string> = {
  queued: 'Waiting',
  sending: 'Sending',
  sent: 'Sent',
  refused: 'Held back',
  failed: 'Failed',
  uncertain: 'Uncertain',
  cancelled: 'Cancelled',
};

export type ChannelName = 'practice' | 'sms';

export const MAX_TEXT_LENGTH = 1600;

/** The merge fields of every study. Its attributes are merge fields too. */
export const MERGE_FIELDS = {
  first_name: 'First name',
  name: 'Full name',
  id: 'Participant id',
  coach: 'Coach',
  study_day: 'Study day',
  study: 'Study name',
} as const;
