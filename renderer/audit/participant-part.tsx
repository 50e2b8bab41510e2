import { RESEARCHERS } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';
import { AuditList } from './audit-list.tsx';

export const order = 1000;
export const title = 'Changes';
export const roles = RESEARCHERS;

export const Part = ({ person }: { person: Participant }) => <AuditList participant={person.id} />;
