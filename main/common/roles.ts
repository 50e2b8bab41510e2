export const ROLES = ['owner', 'researcher', 'coach', 'analyst'] as const;
export type Role = (typeof ROLES)[number];

export const OWNERS: Role[] = ['owner'];
export const RESEARCHERS: Role[] = [...OWNERS, 'researcher'];
/** The roles that may know who participants are. */
export const STAFF: Role[] = [...RESEARCHERS, 'coach'];
export const ANALYSTS: Role[] = [...RESEARCHERS, 'analyst'];
export const EVERYONE: Role[] = [...STAFF, 'analyst'];

export const ROLE_SUMMARIES: Record<Role, string> = {
  owner: 'Everything, including accounts, going live and backups',
  researcher: 'The protocol, every participant and the results',
  coach: 'Only the participants who have them as coach',
  analyst: 'Results and exports, without identities or locations, and with arms under codes',
};
