import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { describeIssues, UserError } from '../../common/errors.ts';
import { Protocol } from '../../common/protocol/protocol.ts';
import { diskFile } from '../../imports/source-files.ts';
import type { GrantedFile } from '../../rpc/files.ts';
import type { Store } from '../../store/store.ts';
import { currentProtocol } from '../../study/protocols.ts';

const FORMAT = { format: 'kairos-protocol', formatVersion: 1 } as const;
const MOST_BYTES = 5 * 1024 * 1024;

const Envelope = z.looseObject({ format: z.literal(FORMAT.format), formatVersion: z.int() });
const Contents = z.object({ protocol: Protocol });

/** The design alone: no people, no data and no credentials. */
export const protocolFileText = (store: Store): string =>
  `${JSON.stringify({ ...FORMAT, protocol: currentProtocol(store) }, null, 2)}\n`;

export async function readProtocolFile(file: GrantedFile) {
  const source = await diskFile(file);
  const notOne = new UserError(`${file.name} is not a protocol file from Kairos, or it is cut short.`);
  if (source.isFolder || source.size > MOST_BYTES) throw notOne;
  const envelope = await text(await source.open())
    .then((json) => Envelope.parse(JSON.parse(json)))
    .catch(() => Promise.reject(notOne));
  if (envelope.formatVersion > FORMAT.formatVersion)
    throw new UserError(`${file.name} comes from a newer Kairos. Update this copy first.`);
  const { data, error } = Contents.safeParse(envelope);
  if (error) throw new UserError(`${file.name} cannot be used. ${describeIssues(error.issues)}`);
  return data;
}
