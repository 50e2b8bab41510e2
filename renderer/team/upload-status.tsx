import { Affix, Alert, Paper } from '@mantine/core';
import { messageOf } from '../../main/common/errors.ts';
import { JobProgress } from '../components/job.tsx';
import { uploading } from './transfers.ts';

export function UploadStatus() {
  const status = uploading.useValue();
  if (!status) return null;
  return (
    <Affix position={{ bottom: 16, right: 16 }} w={360} zIndex={400}>
      <Paper shadow="md" withBorder p={'error' in status ? 0 : 'sm'}>
        {'error' in status ? (
          <Alert color="red" withCloseButton closeButtonLabel="Dismiss" onClose={() => uploading.set(undefined)}>
            {messageOf(status.error)}
          </Alert>
        ) : (
          <JobProgress progress={{ message: 'Uploading', fraction: status.fraction }} onCancel={status.cancel} />
        )}
      </Paper>
    </Affix>
  );
}
