import { inOrder, useAllowed, type PagePart } from '../app/slots.ts';
import { Page } from '../components/page.tsx';

const PARTS = inOrder(import.meta.glob<PagePart>('../*/settings-part.tsx', { eager: true }));

export default function Settings() {
  return (
    <Page title="Settings" description="How this study reaches the outside world. What it does is in the protocol.">
      {useAllowed(PARTS).map(({ Part }, index) => (
        <Part key={index} />
      ))}
    </Page>
  );
}
