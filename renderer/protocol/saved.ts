/** What became of a change to the protocol. */
export const savedMessage = ({ version, draft }: { version: number; draft?: number }): string =>
  draft ? `Saved as draft ${draft}. Activate it under Protocol once it is approved.` : `Saved version ${version}.`;
