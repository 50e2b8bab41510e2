import { expect, test } from 'vitest';
import { bareImage } from './bare-image.ts';

const hex = (text) => Buffer.from(text, 'latin1').toString('hex');
const PLACE = hex('51.5074N');

test.each([
  [
    'image/jpeg',
    `ffd8 ffe1000a${PLACE} ffdb000301 fffe000a${PLACE} ffda000301 12ff0034ffd156 ffd9 ffd8ffe1000a${PLACE}`,
    'ffd8 ffdb000301 ffda000301 12ff0034ffd156 ffd9',
  ],
  [
    'image/png',
    `89504e470d0a1a0a 00000008${hex('eXIf')}${PLACE}01020304 00000001${hex('IDAT')}0701020304`,
    `89504e470d0a1a0a 00000001${hex('IDAT')}0701020304`,
  ],
  [
    'image/webp',
    `${hex('RIFF')}28000000${hex('WEBPVP8X')}020000001800 ${hex('VP8L')}010000000700 ${hex('EXIF')}08000000${PLACE}`,
    `${hex('RIFF')}18000000${hex('WEBPVP8X')}020000001000 ${hex('VP8L')}010000000700`,
  ],
])('%s keeps its picture and loses its metadata', (type, given, bare) => {
  const bytes = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
  expect(bareImage(type, bytes(given))).toEqual(bytes(bare));
});
