import { Alert, Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { rpc } from '../app/core.ts';
import { showProblem } from '../components/states.tsx';

export function Halted() {
  const reason = useQuery(rpc.sending.status.queryOptions()).data?.halted;
  const resume = useMutation(rpc.sending.resume.mutationOptions({ onError: showProblem }));
  if (!reason) return null;
  return (
    <Alert color="red" title="Sending has halted">
      {reason} Put that right, then resume.
      <Button display="block" mt="xs" size="xs" onClick={() => resume.mutate(undefined)}>
        Resume sending
      </Button>
    </Alert>
  );
}
