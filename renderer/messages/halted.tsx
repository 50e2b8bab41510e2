import { Alert, Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { RESEARCHERS, STAFF } from '../../main/common/roles.ts';
import { countOf } from '../../main/common/words.ts';
import { rpc } from '../app/core.ts';
import { useIsOneOf } from '../app/slots.ts';
import { ConfirmButton } from '../components/confirm.tsx';
import { showProblem } from '../components/states.tsx';

export function Halted() {
  const status = useQuery(rpc.sending.status.queryOptions()).data;
  const resume = useMutation(rpc.sending.resume.mutationOptions({ onError: showProblem }));
  const mayResume = useIsOneOf(RESEARCHERS);
  if (!status?.halted) return null;
  const { halted, stoppage, heldAtTwilio } = status;
  return (
    <Alert color="red" title={stoppage === 'halted' ? 'Sending has halted' : 'All sending is stopped'}>
      {halted} {stoppage === 'halted' && 'Then resume.'}
      {stoppage === 'stopped' &&
        (heldAtTwilio > 0
          ? `Twilio still holds ${countOf(heldAtTwilio, 'text')}. Keep Kairos open and online until it has taken them back.`
          : 'Twilio holds nothing.')}
      {mayResume && stoppage !== 'held' && (
        <Button display="block" mt="xs" size="xs" onClick={() => resume.mutate(undefined)}>
          Resume sending
        </Button>
      )}
    </Alert>
  );
}

export function StopSwitch() {
  const stoppage = useQuery(rpc.sending.status.queryOptions()).data?.stoppage;
  const stop = useMutation(rpc.sending.stop.mutationOptions({ onError: showProblem }));
  if (!useIsOneOf(STAFF) || stoppage === 'stopped' || stoppage === 'held') return null;
  return (
    <ConfirmButton
      variant="default"
      danger
      loading={stop.isPending}
      question="Stop all sending?"
      explanation="Nothing more goes, not even safety replies, and texts that Twilio holds for later are taken back. Replies still arrive. You can resume at any time."
      confirm="Stop everything"
      onConfirm={() => stop.mutate(undefined)}
    >
      Stop all sending
    </ConfirmButton>
  );
}
