import { STAFF } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';
import { MessageList } from './message-list.tsx';

export const roles = STAFF;
export const order = 10;
export const title = 'Messages';

export const Part = ({ person }: { person: Participant }) => <MessageList participant={person.id} />;
