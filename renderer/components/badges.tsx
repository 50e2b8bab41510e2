import { Badge } from '@mantine/core';
import { STANDING_LABELS, type Standing } from '../../main/common/participants.ts';
import type { Phase } from '../../main/common/protocol/phases.ts';

export const PHASE_COLOURS: Record<Phase['kind'], string> = {
  baseline: 'gray',
  control: 'yellow',
  intervention: 'teal',
  'follow-up': 'grape',
};

const STANDING_COLOURS: Record<Standing, string> = {
  waiting: 'gray',
  active: 'indigo',
  paused: 'orange',
  finished: 'gray',
  withdrawn: 'red',
};

export const StatusBadge = ({ status }: { status: Standing }) => (
  <Badge color={STANDING_COLOURS[status]}>{STANDING_LABELS[status]}</Badge>
);

export const PhaseBadge = ({ phase }: { phase: Pick<Phase, 'name' | 'kind'> | null }) =>
  phase && <Badge color={PHASE_COLOURS[phase.kind]}>{phase.name}</Badge>;
