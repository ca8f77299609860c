// Checks the options of `record()`, `why()` and `compare()`, which may come from a program with no types.

import { z } from 'zod/v4'
import { CHECKS } from '../../analysis/diff/types.js'
import { MAX_STUDIED_SCOPES } from '../../model/why.js'
import { STANDARD_STREAM } from '../output/check-output.js'
import type { PageScript } from '../record/options.js'
import { parseBudget } from './budget-option.js'
import {
  DEFAULTS,
  DETAILS,
  MAX_SECONDS,
  parseBrowserFlag,
  parseMoments,
  parseViewport,
  TIMERS,
} from './option-values.js'
import type * as Public from './types.js'

/** So that the compiler holds the checks to the public types. */
type ShapeOf<Options> = Record<keyof Options, z.ZodType>

/** For `transform`. What `parse` throws is the problem. */
function parsedBy<Given, Value>(parse: (given: Given) => Value) {
  return (given: Given, context: z.RefinementCtx): Value => {
    try {
      return parse(given)
    } catch (error) {
      context.addIssue((error as Error).message)
      return z.NEVER
    }
  }
}

const oneOrMore = <Value>(parse: (text: string) => Value) =>
  z
    .union([z.string(), z.array(z.string())], 'It must be a string, or a list of them.')
    .transform(parsedBy((given) => [given].flat().map(parse)))
const isFunction = (value: unknown) => typeof value === 'function'
const listener = z.custom<(text: string) => void>(isFunction, 'It must be a function.').optional()
const action = z
  .custom<string | PageScript>(
    (value) => isFunction(value) || typeof value === 'string',
    "It must be a function, or a module's path.",
  )
  .optional()
const flag = z.boolean().optional()
const name = z.string().min(1).optional()
const output = name.refine((path) => path !== STANDARD_STREAM, 'It must be a path.')
const seconds = z.number().positive().max(MAX_SECONDS)

const PAGE = {
  signal: z
    .custom<AbortSignal>(
      (value) => isFunction(Object(value).throwIfAborted),
      'It must be an AbortSignal.',
    )
    .optional(),
  onProgress: listener,
  onWarning: listener,
  browser: name,
  software: flag,
  headed: flag,
  browserArg: oneOrMore(parseBrowserFlag).optional(),
  insecure: flag,
  timeout: seconds.default(DEFAULTS.timeout),
  warmup: z.int().min(0).optional(),
  root: name,
  detail: z.enum(DETAILS).default(DEFAULTS.detail),
  timer: z.enum(TIMERS).default(DEFAULTS.timer),
  viewport: z.string().transform(parsedBy(parseViewport)).optional(),
  waitFor: name,
  setup: action,
  script: action,
  html: output,
  redact: flag,
  output,
  seconds: seconds.optional(),
}

const RECORDING = {
  ...PAGE,
  frames: z.int().min(1).optional(),
  load: flag,
  sampling: flag,
  runs: z.int().min(1).default(DEFAULTS.runs),
  connect: z
    .union([z.string(), z.int()], 'It must be a port or an address.')
    .transform(String)
    .optional(),
  tab: flag,
  userDataDir: name,
}

const SHAPES = {
  record: { ...RECORDING, fixes: flag } satisfies ShapeOf<Public.RecordOptions>,
  why: {
    ...RECORDING,
    top: z.int().min(1).max(MAX_STUDIED_SCOPES).default(DEFAULTS.top),
    experimentSeconds: seconds.optional(),
    copies: z.boolean().default(true),
  } satisfies ShapeOf<Public.WhyOptions>,
  compare: {
    ...PAGE,
    at: z
      .array(z.number())
      .min(1)
      .transform(parsedBy((all) => parseMoments(all.join())))
      .optional(),
    sameScene: z.boolean().default(true),
    threshold: z.number().min(0).default(DEFAULTS.threshold),
    floor: z.number().min(0).default(DEFAULTS.floor),
    failOn: z.array(z.enum(CHECKS)).min(1).default(DEFAULTS.failOn),
    budget: oneOrMore(parseBudget).optional(),
    force: flag,
  } satisfies ShapeOf<Public.CompareOptions>,
}

const CONFLICTS = {
  load: ['warmup'],
  connect: ['browser', 'software', 'headed', 'browserArg', 'userDataDir'],
}

export const OPTION_NAMES = Object.values(SHAPES).flatMap((shape) => Object.keys(shape))

type Call = keyof typeof SHAPES
export type Checked<Name extends Call> = z.output<z.ZodObject<(typeof SHAPES)[Name]>>

/** Gives them their defaults, or throws a `TypeError` that names the first that is wrong. */
export function checkOptions<Name extends Call>(call: Name, options: unknown = {}): Checked<Name> {
  const shape = SHAPES[call]
  const { data, error } = z.strictObject(shape as z.ZodRawShape).safeParse(options)
  if (error) {
    const [issue] = error.issues
    throw new TypeError(
      issue.code === 'unrecognized_keys'
        ? `there is no option '${issue.keys[0]}'. There are ${Object.keys(shape).join(', ')}`
        : `${issue.path.length > 0 ? `the option ${issue.path.join('.')} is` : 'the options are'} wrong. ${issue.message}`,
    )
  }
  const isGiven = (option: string) => data[option] !== undefined && data[option] !== false
  for (const [option, others] of Object.entries(CONFLICTS)) {
    const other = isGiven(option) && others.find(isGiven)
    if (other) throw new TypeError(`${option} can't be used with ${other}`)
  }
  return data as Checked<Name>
}
