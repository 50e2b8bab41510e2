import { auditProcedures, participantProcedures, segmentProcedures } from './participant-procedures.ts';
import { protocolProcedures } from './protocol-procedures.ts';

export const studyRoutes = {
  protocol: protocolProcedures,
  participants: participantProcedures,
  segments: segmentProcedures,
  audit: auditProcedures,
};
