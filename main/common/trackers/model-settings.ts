import { z } from 'zod';

const Price = z.number().min(0).max(10_000);

export const ModelSettings = z.strictObject({
  enabled: z.boolean().default(false),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'The server must be an http or https address.' })
    .default('https://api.openai.com/v1'),
  model: z.string().trim().max(200).default(''),
  /** Empty where the server has no embeddings. */
  embeddingModel: z.string().trim().max(200).default(''),
  /** Null leaves it out, since some models reject it. */
  temperature: z.number().min(0).max(2).nullable().default(0),
  maxTokens: z.int().min(50).max(32_000).default(600),
  /** Servers differ in what they call the limit. */
  tokenParameter: z.enum(['max_completion_tokens', 'max_tokens']).default('max_completion_tokens'),
  timeoutSeconds: z.number().min(0.1).max(300).default(20),
  /** Dollars for a million tokens. The defaults are high, so that the cap errs on the safe side. */
  inputPrice: Price.default(5),
  outputPrice: Price.default(20),
  monthlyCap: z.number().min(0).max(1_000_000).default(10),
});
export type ModelSettings = z.infer<typeof ModelSettings>;
