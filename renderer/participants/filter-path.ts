import { useMemo } from 'react';
import { useSearchParams } from 'react-router';
import type { ParticipantFilter } from '../../main/common/participants.ts';

export const withFilter = (path: string, filter: ParticipantFilter) =>
  `${path}?${new URLSearchParams({ filter: JSON.stringify(filter) })}`;
export const participantsPath = (filter: ParticipantFilter) => withFilter('/participants', filter);

export const isEveryone = (filter: ParticipantFilter) =>
  Object.values(filter).every((value) => value === undefined || value === '');

/** The filter lives in the address, so that other screens can link to it and Back returns to it. */
export function useFilterInPath(): [ParticipantFilter, (filter: ParticipantFilter) => void] {
  const [parameters, setParameters] = useSearchParams();
  const json = parameters.get('filter') ?? '{}';
  return [
    useMemo(() => JSON.parse(json) as ParticipantFilter, [json]),
    (filter) => setParameters({ filter: JSON.stringify(filter) }, { replace: true }),
  ];
}
