// The shape of the `webglProfiler` key, and the limits of its parts. Fields that aren't named here are kept.

import { z } from 'zod/v4'
import { COUNTER_NAMES } from '../../model/counters.js'
import { MAX_FIXES, MAX_TRAFFIC_PASSES } from '../../model/fixes.js'
import { ENGINE_JOBS } from '../../model/jobs.js'
import {
  MAX_GROUPS,
  MAX_HISTORY_POINTS,
  MAX_MEMORY_STEPS,
  RESOURCE_KINDS,
} from '../../model/memory.js'
import {
  IMAGE_TYPES,
  MAX_IMAGE_SIDE_PIXELS,
  MAX_PICTURE_CHARACTERS,
  PICTURE_KINDS,
  type Image,
} from '../../model/pictures.js'
import { MAX_WHOLE_FRAMES, noDrops, type Dropped } from '../../model/recording.js'
import { MAX_SHADER_SITES, MAX_SPLIT_CHARACTERS, MAX_TREE_NODES } from '../../model/shader-split.js'
import { MAX_STACK_FRAMES } from '../../model/stack.js'
import { STALL_KINDS } from '../../model/stalls.js'
import {
  BROWSER_TASKS,
  HABIT_KINDS,
  HEAP_POOLS,
  MAX_HABITS,
  MAX_HEAP_GROWTHS,
} from '../../model/thread.js'
import { CAUSES, MAX_STUDIED_MATERIALS, MAX_STUDIED_SCOPES } from '../../model/why.js'
import { MAX_SPLIT_SCOPES } from '../../model/split.js'

/** Of a file's or a function's name, a format and the like, which a report repeats on many rows. */
const MAX_WORD_CHARACTERS = 2000
const MAX_FORMATS = 32
const MAX_DIFFERENCES = 100
/** A year. Sums of these stay finite. */
const MAX_NS = 3.2e16

export function fits<Value>(schema: z.ZodType<Value>, value: unknown): value is Value {
  return schema.safeParse(value).success
}

/** A list that is too long is refused before its items are looked at. */
function listOf<Item>(item: z.ZodType<Item>, most: number): z.ZodType<Item[]> {
  return z.custom((value) => Array.isArray(value) && value.length <= most).pipe(z.array(item))
}

/** Of any list, the items that are sound. */
function soundItems<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(z.unknown())
    .catch(() => [])
    .transform((list) => list.filter((each) => fits(item, each)))
}

export const text = z.string()
export const word = text.max(MAX_WORD_CHARACTERS)
export const whole = z.int().nonnegative()
export const path = z.array(text).min(1)
const count = z.number().nonnegative()
export const timeNs = z.number().gt(-MAX_NS).lt(MAX_NS)
const amount = timeNs.nonnegative()

export const codeLine = z.object({ file: word, line: whole, column: whole })
export const stackFrame = codeLine.extend({ function: word.nullable() })
const stack = listOf(stackFrame, MAX_STACK_FRAMES)

const size = z.object({ width: whole, height: whole })
export const canvas = size.extend({ pixelRatio: z.number().nullable() })
export const target = size.extend({ formats: listOf(word, MAX_FORMATS), samples: whole.nullable() })
const written = z.array(z.object({ from: whole, count: whole, file: word, line: whole })).optional()
export const shader = z.looseObject({
  stages: z.array(z.object({ stage: word, source: text, written })),
})

export const stall = z.object({
  cause: text,
  atNs: timeNs,
  ns: amount,
  calls: whole,
  bytes: amount.optional(),
})
export const stallCause = z.object({
  kind: z.enum(STALL_KINDS),
  subject: text,
  stack,
  call: word.optional(),
  firstPath: path.optional(),
  path: path.optional(),
  backgroundNs: amount.optional(),
  differences: listOf(
    z.object({ name: text, from: word.nullable(), to: word.nullable() }),
    MAX_DIFFERENCES,
  ).optional(),
  resource: word.optional(),
  source: word.optional(),
  width: timeNs.optional(),
  height: timeNs.optional(),
  callees: z.array(text).optional(),
  job: z.enum(ENGINE_JOBS).optional(),
  event: word.optional(),
})

export const habits = listOf(
  z.object({ kind: z.enum(HABIT_KINDS), noun: word, count, stack }),
  MAX_HABITS,
)
export const heap = z.object({
  bytes: z.record(z.enum(HEAP_POOLS), amount),
  growths: listOf(
    z.object({ pool: z.enum(HEAP_POOLS), bytes: amount, seconds: amount.positive(), stack }),
    MAX_HEAP_GROWTHS,
  ),
})
export const browser = z.object({
  intervalMs: amount,
  tasks: listOf(z.object({ task: z.enum(BROWSER_TASKS), ms: amount, stack }), BROWSER_TASKS.length),
  beside: z.object({ images: whole, videos: whole, animations: whole }),
})

/** The state before frame 0 is that of frame -1. */
const frame = z.int().min(-1)
const groups = listOf(
  z.object({
    kind: z.enum(RESOURCE_KINDS),
    name: word,
    count: whole,
    bytes: whole,
    stack,
    history: listOf(z.tuple([frame, whole, whole], z.unknown()), MAX_HISTORY_POINTS).optional(),
  }),
  MAX_GROUPS,
)
export const memory = z.object({
  bytes: whole,
  peakBytes: whole,
  groups,
  frames: z.tuple([frame, frame], z.unknown()),
  totals: listOf(z.tuple([frame, whole], z.unknown()), MAX_MEMORY_STEPS + 1),
  loss: z.object({ frame, bytes: whole, groups }).optional(),
})

const estimate = z.object({ ms: z.number(), interval: z.tuple([z.number(), z.number()]) })
const experimented = z.object({
  saved: estimate,
  cause: z.enum(CAUSES).nullable(),
  parts: z.record(text, estimate),
})
const bound = z.object({
  kind: z.enum(['constant', 'uniform', 'parameter', 'number']),
  name: word.nullable(),
  value: z.number().nullable(),
})
const measuredSite = z.object({
  kind: z.enum(['function', 'loop', 'statement']),
  name: word,
  line: whole,
  share: count,
  selfShare: count,
  interval: z.tuple([count, count]),
  runs: z.object({ mean: count, most: count }).optional(),
  bound: bound.optional(),
})
const shaderSplit = z
  .object({
    stage: z.enum(['vertex', 'fragment', 'compute']),
    material: text.optional(),
    source: text.max(MAX_SPLIT_CHARACTERS),
    written,
    sites: listOf(measuredSite, MAX_SHADER_SITES),
    tree: listOf(z.object({ site: whole, parent: whole.nullable(), share: count }), MAX_TREE_NODES),
    features: listOf(z.object({ engine: word, name: word, share: count }), MAX_SHADER_SITES),
  })
  .refine(
    ({ sites, tree }) =>
      sites[0] && tree.every(({ site, parent }, at) => sites[site] && (parent ?? -1) < at),
  )
const studiedScope = experimented
  .extend({
    path,
    rounds: whole,
    coverage: z.object({ pixels: whole, layers: z.number() }).optional(),
    materials: listOf(experimented.extend({ name: text }), MAX_STUDIED_MATERIALS).optional(),
    shader: shaderSplit.optional(),
  })
  // A cause is worded from its figures.
  .refine(
    ({ cause, parts, coverage }) => !cause || (parts[cause] && (cause !== 'overdraw' || coverage)),
  )
const picture = z.object({
  verdict: z.enum(['same', 'close', 'changed']),
  changedShare: count,
  error: count,
})
const tried = z.object({ saved: estimate, picture: picture.optional() })
export const why = z.object({
  frameMs: z.number(),
  cpuMs: z.number(),
  isCpuBound: z.boolean(),
  scopes: listOf(studiedScope, MAX_STUDIED_SCOPES),
  resolution: tried.extend({ from: z.number(), to: z.number() }).optional(),
  antialiasing: tried.optional(),
  notes: z.array(text),
})

const pair = z.tuple([count, count])
const fault = (kind: string, fields: z.ZodRawShape) =>
  tried
    .partial()
    .extend({ kind: z.literal(kind), stack: stack.optional(), bytes: count.optional(), ...fields })
const fix = z.discriminatedUnion('kind', [
  fault('unread-pass', { path, feeders: whole }),
  fault('repeated-pass', { path }),
  fault('overwritten-pass', { path, feeders: whole, by: z.object({ path }) }),
  fault('unchanged-pass', { path, feeders: whole, changes: whole }),
  fault('unchanged-upload', { name: text, isBuffer: z.boolean() }),
  fault('idle-redraw', { changes: whole }),
  fault('hidden-scope', { path, name: text.optional() }),
  fault('hidden-draws', { path, name: text.optional(), hidden: whole, draws: whole }),
  fault('reversed-order', { path, name: text.optional(), fragments: pair }),
  fault('drawn-early', { path, name: text.optional(), fragments: pair }),
  fault('back-faces', { path, name: text.optional() }),
  fault('oversized-texture', { name: text, from: pair, to: pair }),
  fault('unused-resource', { name: text, count: whole }),
  fault('target-size', { path, from: pair, to: pair }),
  fault('samples', { path, isCanvas: z.boolean() }),
  fault('pixel-ratio', { from: count, to: count, screenRatio: count.nullable() }),
  fault('loop-count', { path, function: word, bound, scale: count }),
  fault('shader-call', { path, function: word, result: word }),
])
export const fixes = z
  .object({
    frames: whole,
    frameMs: count.optional(),
    items: listOf(fix, MAX_FIXES),
    plan: z.object({ steps: listOf(whole, MAX_FIXES), saved: estimate, picture }).optional(),
    notes: z.array(text),
  })
  .refine(({ items, plan, frameMs }) => !plan || (frameMs && plan.steps.every((at) => items[at])))

export const traffic = listOf(
  z.object({ path, shadedPixels: count.nullable(), loadedBytes: count, storedBytes: count }),
  MAX_TRAFFIC_PASSES,
)

export const split = z.object({
  reason: text,
  scopes: listOf(z.object({ path, ms: z.number().nonnegative() }), MAX_SPLIT_SCOPES),
  restMs: z.number().nonnegative(),
  busyShare: z.number().positive().max(1).optional(),
})

export const failedDraws = z.object({
  path: path.nullable(),
  call: word,
  error: word.optional(),
  reason: word.nullable(),
  count: whole,
  frames: whole,
  failedFrames: whole.optional(),
  stack,
})

/** How the bytes of each type begin. */
const SIGNATURES: Record<Image['type'], RegExp> = {
  'image/jpeg': /^\xff\xd8\xff/,
  'image/png': /^\x89PNG/,
  'image/webp': /^RIFF[^]{4}WEBP/,
}
const SIGNATURE_CHARACTERS = 16
const side = whole.min(1).max(MAX_IMAGE_SIDE_PIXELS)
const base64 = text
  .max(MAX_PICTURE_CHARACTERS, { abort: true })
  .regex(/^[A-Za-z0-9+/]+={0,2}$/, { abort: true })
  .refine(({ length }) => length % 4 === 0, { abort: true })
/** A page will show it, so it must be what it says. */
export const image = z
  .object({ type: z.enum(IMAGE_TYPES), base64, width: side, height: side })
  .refine(({ type, base64 }) => SIGNATURES[type].test(atob(base64.slice(0, SIGNATURE_CHARACTERS))))
export const scopePicture = z.object({
  path,
  kind: z.enum(PICTURE_KINDS),
  image,
  caption: word.optional(),
})

export const fixPictures = z.object({ fix: whole, before: image, after: image, difference: image })

/** Without these, the profile is only a flamechart. Each message says what was expected. */
export const essentials = z.object(
  {
    version: z.number('a number'),
    recordingId: z.string('text'),
    track: z.enum(['gpu', 'cpu'], '"gpu" or "cpu"'),
    timer: z.enum(['query', 'sync', 'timestamp', 'none'], '"query", "sync", "timestamp" or "none"'),
    roots: z.custom<unknown[]>(Array.isArray, 'a list'),
  },
  'an object',
)
export const root = z.object({
  kind: z.enum(['frame', 'scope', 'profile']),
  number: count.optional(),
  uncertaintyNs: count.optional(),
  passNs: z.array(z.number()).optional(),
  gpuPlaces: z.array(count).optional(),
  ...Object.fromEntries(
    COUNTER_NAMES.map((name) => [name, z.array(z.number().nullable()).optional()]),
  ),
})

const DROP_CAUSES = Object.keys(noDrops()) as (keyof Dropped)[]
const orAbsent = <Value>(schema: z.ZodType<Value>) => schema.optional().catch(undefined)
const countsOf = <Name extends string>(names: Name[]) =>
  z.preprocess(
    (saved) => Object(saved),
    z.object(
      Object.fromEntries(names.map((name) => [name, count.catch(0)])) as Record<
        Name,
        z.ZodCatch<z.ZodNumber>
      >,
    ),
  )
const verdict = z.enum(['reliable', 'unreliable'])
const checkFrames = soundItems(
  z.object({ number: count, gpuNs: count, cpuNs: count, blockedNs: count }),
)
  .transform((frames) => frames.slice(-MAX_WHOLE_FRAMES))
  .optional()
const tally = orAbsent(z.record(text, count.catch(0)))

/** The plain facts. Each reads as unknown, or as none, if it is absent or damaged. */
export const facts = z.object({
  renderer: text.catch('unknown'),
  resolutionNs: count.nullable().catch(null),
  cpuResolutionNs: count.nullable().catch(null),
  aligned: z.boolean().catch(false),
  verdict: verdict.nullable().catch(null),
  syncVerdict: orAbsent(verdict),
  dropped: countsOf(DROP_CAUSES).prefault({}),
  droppedFrames: soundItems(z.object({ number: count, atNs: count, cause: text })),
  warmupFrames: count.catch(0),
  cutScopes: count.catch(0),
  unmeasured: countsOf(['passes', 'copies']).optional(),
  refreshNs: orAbsent(count),
  wholeFrames: checkFrames,
  splitFrames: checkFrames,
  blockedNsByCall: tally,
  framesBySource: tally,
  context: orAbsent(text),
  hasCounts: orAbsent(z.literal(true)),
  tookTurns: orAbsent(z.literal(true)),
  isSampled: orAbsent(z.literal(true)),
  isAbandoned: orAbsent(z.literal(true)),
  isSoftwareFallback: orAbsent(z.literal(true)),
  drawCost: orAbsent(z.object({ frameMs: amount, msPerDraw: amount })),
  firstNamedFrame: orAbsent(count),
  engines: soundItems(text).optional(),
  errors: soundItems(z.object({ message: text, stack: z.array(stackFrame) })).optional(),
  notes: soundItems(text),
})
