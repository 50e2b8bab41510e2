/** These come first in the queue, and are closed only with words on what was done. */
export const isSafetyFlag = (kind: string): boolean => kind === 'safety' || kind === 'adverse-event';
