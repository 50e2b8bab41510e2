import { createRouterClient, type RouterClient } from '@orpc/server';
import { engineProcedures } from '../engine/procedures.ts';
import { forecastProcedures } from '../forecasts/procedures.ts';
import { importProcedures } from '../imports/procedures.ts';
import { rosterProcedures } from '../imports/roster/procedures.ts';
import { nudgeProcedures, sendingProcedures } from '../nudges/procedures.ts';
import { observationProcedures } from '../observations/procedures.ts';
import type { CallContext } from '../rpc/procedure.ts';
import { auditProcedures, participantProcedures, segmentProcedures } from '../study/participant-procedures.ts';
import { protocolProcedures } from '../study/protocol-procedures.ts';
import { suggestionProcedures } from '../suggestions/procedures.ts';
import { exportProcedures } from './exports.ts';
import { changes, jobProcedures } from './host-procedures.ts';
import { studyProcedures } from './study-procedures.ts';

export const router = {
  study: studyProcedures,
  protocol: protocolProcedures,
  participants: participantProcedures,
  roster: rosterProcedures,
  segments: segmentProcedures,
  audit: auditProcedures,
  imports: importProcedures,
  observations: observationProcedures,
  forecasts: forecastProcedures,
  suggestions: suggestionProcedures,
  nudges: nudgeProcedures,
  sending: sendingProcedures,
  engine: engineProcedures,
  exports: exportProcedures,
  jobs: jobProcedures,
  changes,
};

export type Router = typeof router;
export type Client = RouterClient<Router>;

/** Calls the router in this process. */
export const localClient = (context: CallContext): Client => createRouterClient(router, { context });
