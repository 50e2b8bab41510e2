export type OutgoingText = { to: string; body: string; validForSeconds: number };

export type SendResult =
  | { outcome: 'accepted'; providerId: string }
  /** Nothing was processed, so it is safe to try again. */
  | { outcome: 'busy' }
  | { outcome: 'opted-out' }
  /** `halt` is a fault of the account that every other text would meet too. `uncertain` may or may not have gone. */
  | { outcome: 'rejected' | 'halt' | 'uncertain'; reason: string };

export type Channel = { send(text: OutgoingText): Promise<SendResult> };
