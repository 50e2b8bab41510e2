export { Halted as Part } from './halted.tsx';

export const order = 0;
