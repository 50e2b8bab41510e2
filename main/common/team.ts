export const MIN_PASSWORD_LENGTH = 12;
export const IDLE_MINUTES = 30;

/** Where someone stands with the team server. `needs-second-factor` has a password but no authenticator yet. */
export type SessionState =
  | { state: 'signed-out' | 'needs-second-factor' }
  | { state: 'signed-in'; id: string; name: string };
