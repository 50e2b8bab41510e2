import { Page } from '../components/page.tsx';
import { AuditList } from './audit-list.tsx';

export default function Audit() {
  return (
    <Page
      title="Audit log"
      description="Who changed what, and when. It names the fields that changed, never their values."
    >
      <AuditList />
    </Page>
  );
}
