import { z } from 'zod';

/** What a consent form can ask, each answered on its own. */
export const FORM_ITEMS = ['sms', 'location', 'remote-model', 'pooling'] as const;
export const FormItem = z.enum(FORM_ITEMS);
export type FormItem = z.infer<typeof FormItem>;

export const ConsentAnswers = z.partialRecord(FormItem, z.boolean());
export type ConsentAnswers = z.infer<typeof ConsentAnswers>;

export const CONSENT_LABELS: Record<FormItem, string> = {
  sms: 'Texts',
  location: 'Location',
  'remote-model': 'Remote language models',
  pooling: 'Pooled learning',
};

/** As a participant reads them. */
export const CONSENT_STATEMENTS: Record<FormItem, string> = {
  sms: 'The study may send me text messages.',
  location: 'The study may collect and use my location.',
  'remote-model': 'What I write, and my food photos, may be sent to a language model run by another company.',
  pooling: "My data may help to train models that are used for the study's other participants.",
};
