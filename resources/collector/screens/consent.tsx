/** @jsxImportSource preact */
import { ofType } from '../history.ts';
import { Card, Confirm } from '../parts.tsx';
import type { Paired } from '../session.ts';

export const StudyInformation = ({ view: { study } }: Paired) => (
  <>
    <p className="prose">{study.information}</p>
    {study.contact && <p>Questions? {study.contact}</p>}
  </>
);

export function Consent(paired: Paired) {
  const { session, snapshot, view } = paired;
  return (
    <main>
      <h1>{view.study.name}</h1>
      <Card
        title={ofType(snapshot.log, 'consent').length > 0 ? 'The study information has changed' : 'About this study'}
      >
        <StudyInformation {...paired} />
        <button
          className="primary"
          onClick={() => void session.record({ type: 'consent', information: view.study.informationId })}
        >
          I agree to take part
        </button>
        <Confirm
          warning="This takes you out of the study, and cannot be undone."
          yes="Leave the study"
          onYes={() => session.record({ type: 'status', status: 'withdrawn' })}
        >
          I do not agree
        </Confirm>
      </Card>
    </main>
  );
}
