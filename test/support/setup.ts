import { configureGlobal } from 'fast-check';
import './config.ts';

// Property tests draw the same cases at every run.
configureGlobal({ seed: 20_240_301 });
