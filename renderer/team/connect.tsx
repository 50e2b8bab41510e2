import { Button, Modal, Stack, TextInput } from '@mantine/core';
import { useDisclosure, useLocalStorage } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { shell } from '../app/core.ts';
import { Problem } from '../components/states.tsx';

/** Opens a team server in a window of its own. */
export function ConnectToServer() {
  const [asking, { open, close }] = useDisclosure();
  const [address, setAddress] = useLocalStorage({ key: 'team server', defaultValue: '' });
  const connect = useMutation({
    mutationFn: () => shell.openTeamServer(address.includes('://') ? address.trim() : `https://${address.trim()}`),
    onSuccess: close,
  });
  return (
    <>
      <Button variant="subtle" onClick={open}>
        Connect to a team server
      </Button>
      <Modal opened={asking} onClose={close} title="Connect to a team server">
        <form onSubmit={(event) => (event.preventDefault(), connect.mutate())}>
          <Stack>
            <TextInput
              label="Address"
              description="The server's address, or your invitation link."
              required
              data-autofocus
              value={address}
              onChange={({ target }) => setAddress(target.value)}
            />
            <Problem error={connect.error} />
            <Button type="submit" loading={connect.isPending}>
              Connect
            </Button>
          </Stack>
        </form>
      </Modal>
    </>
  );
}
