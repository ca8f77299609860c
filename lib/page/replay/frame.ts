// What the rest of the replay needs of a frame, whether WebGL or WebGPU drew it.

import type { CountingShader, Edit, FramePart, FrameShader, Reordering } from '../../model/edits.js'
import type { Unused } from '../../model/flow.js'
import type { Undo } from '../hooks/wraps.js'
import { FlowLog } from './flow-log.js'
import type { Raster, Size } from './images/raster.js'

/** Of copied arguments, and of what is saved on the GPU, together. */
const MAX_BYTES = 512e6
const MAX_CALLS = 500_000

/** Its message ends the sentence "There is no result, as …". */
export class CannotReplay extends Error {}

export function reasonOf(error: unknown): string {
  return error instanceof CannotReplay ? error.message : `it failed (${error})`
}

/** One image that is drawn to. */
export interface Plane {
  /** Stands for its texture and mip level. */
  surface: string
  /** A cube's face, or an array's layer. */
  slice: number
  isCubeFace: boolean
  isCanvas: boolean
}

export function idOf({ surface, slice }: Plane): string {
  return `${surface} ${slice}`
}

/** A WebGL draw or blit, or a WebGPU render pass. */
export interface Drawing<Of extends Plane = Plane> {
  path: string[]
  isBlit: boolean
  /** Those that it may change. */
  colours: Of[]
  depth: Of | undefined
}

/** Where a replay stops to read, by drawing. */
export interface Probes<Of extends Plane = Plane> {
  /** Ahead of these, the first colour plane is cleared to `MARK`, if it can be put back. */
  marked: Map<Drawing<Of>, (read: Read<Of>) => void>
  after: Map<Drawing<Of>, (read: Read<Of>) => void>
}

/** Reads the plane as it is now. */
export type Read<Of extends Plane = Plane> = (plane: Of) => Promise<Raster>

/** A colour that no shader is likely to give. */
export const MARK = [0.345, 0.71, 0.525, 0.435] as const

/** How many fragments each pixel of a target got, in one visit of a pass. */
export interface Layers extends Size {
  pass: string[]
  counts: Uint8Array
  isBottomUp: boolean
}

/** What a counting shader left in each pixel of a target, in one visit of a pass. */
export interface Counters extends Size {
  values: Uint16Array
  isBottomUp: boolean
}

/** Hashes of an image: of a sample of its pixels, and if that is as it was, of all of them. */
export interface Fingerprint {
  rough: number
  exact?: number
}

/** An edit that has been compiled, and has run once with no error. */
export interface Playable {
  /** Does what is not to be timed. What it returns gives the GPU the frame so many times. */
  stage(repeats: number): () => void
  /**
   * What the frame comes to: its canvas, or else the last thing that it writes. What the parts
   * in `wiped` write to is emptied first. Null if it can't be.
   */
  picture(wiped?: string[]): Promise<Raster | null>
}

export interface Replay<Of extends Plane = Plane> {
  /** What the page's own frame came to. */
  readonly reference: Promise<Raster>
  readonly isOnCanvas: boolean
  readonly drawings: Drawing<Of>[]
  readonly unaltered: Playable
  /** Null if it would change no call. */
  prepare(edit: Edit): Promise<Playable | null>
  /** Runs the first replay. If `isEqual` refuses its picture, the page still has what it drew. */
  check(isEqual: (picture: Raster) => Promise<boolean>): Promise<boolean>
  /** Whether a change to these parts would show in the picture, if it did on the page. */
  showsChangesTo(keys: string[]): boolean
  /** With `order`, the draws are made in that one. */
  count(keys: string[], onLayers: (layers: Layers) => void, order?: Reordering): Promise<void>
  /** The draws that `shader` is for go to targets of ours. */
  countRuns(shader: CountingShader, onCounters: (counters: Counters) => void): Promise<void>
  /** Those that these parts use, as far as their text is known. */
  shaders(keys: string[]): FrameShader[]
  /** The key of each draw that touches no pixel. Null until a later task, if the GPU tells only then. */
  blindDraws(): Promise<string[] | null>
  inspect(probes: Probes<Of>): void | Promise<void>
  /** Waits for the GPU. */
  drain(): void | Promise<unknown>
  /** Leaves everything as the page's frame did. It must be called before the page runs again. */
  settle(): void
}

/** The calls of one frame, as they come. */
export abstract class FrameLog {
  readonly parts = new Map<string, FramePart>()
  readonly flow = new FlowLog()
  /** Why it can't be replayed. The page's calls still go through. */
  fault: string | undefined
  /** Why a replay might change what the page has. Only an experiment, which the user asks for, takes that risk. */
  risk: string | undefined
  /** The page has made a call since the frame. */
  isStale = false
  #bytes = 0
  #calls = 0

  /** Call as the frame's script ends. */
  abstract close(): Replay

  /** Of an image of its flow, as the frame left it. `previous` is from the frame before. */
  abstract fingerprint(image: string, previous?: Fingerprint): Promise<Fingerprint>

  /** Frees all that it holds, and deletes what the page has asked to. */
  abstract dispose(): void

  /** Nothing that goes wrong in `work` reaches the page. */
  attempt(work: () => void): void {
    if (this.fault) return
    try {
      if (++this.#calls > MAX_CALLS)
        throw new CannotReplay(`the frame has over ${MAX_CALLS.toLocaleString('en-US')} calls`)
      work()
    } catch (error) {
      this.fault = reasonOf(error)
    }
  }

  /** Call before taking the memory. */
  reserve = (bytes: number): void => {
    this.#bytes += bytes
    if (this.#bytes > MAX_BYTES)
      throw new CannotReplay(`keeping the frame would take over ${MAX_BYTES / 1e6} MB`)
  }

  partOf(path: string[], material?: string): FramePart {
    const key = JSON.stringify([path, material])
    if (!this.parts.has(key)) this.parts.set(key, { key, path, material, draws: 0 })
    return this.parts.get(key)!
  }
}

/** What differs between a WebGL context and a WebGPU device. */
export interface FrameSource<Log extends FrameLog = FrameLog> {
  /** A lost WebGL context draws nothing, which would pass for a page at rest. */
  isLost?(): boolean
  beginLog(): Log
  /** Empty after a late attach. */
  unused(): Unused[]
  /**
   * Asks `logOfCall` ahead of each call that changes anything, and shows it to the log that
   * gives. `latest` is for calls that don't make a frame stale.
   */
  watch(logOfCall: () => Log | undefined, latest: () => Log | undefined): Undo
}

/** From each use of a shader in a frame: those that any of `keys` uses, once each. */
export function shadersOf(uses: FrameShader[], keys: string[]): FrameShader[] {
  const shaders: FrameShader[] = []
  for (const use of uses) {
    const { stage, source, entryPoint } = use
    const known = shaders.find(
      (each) => each.stage === stage && each.entryPoint === entryPoint && each.source === source,
    )
    if (known) known.keys = [...new Set([...known.keys, ...use.keys])]
    else shaders.push({ ...use })
  }
  return shaders.filter((shader) => shader.keys.some((key) => keys.includes(key)))
}

/** Of a target that takes a shader's counters, at 16 bytes each. */
export const MAX_COUNTED_PIXELS = 9e6
/** A texture this small is a table whose values steer the shader, and has no size to lose. */
export const MAX_KEPT_TEXELS = 32 * 32
/** Only textures from this size are followed, to see whether they are ever used. */
export const LEAST_FOLLOWED_BYTES = 2 ** 18
export const MAX_FOLLOWED = 5000
/** Other values could move the geometry. */
export const SHARED_TEXTURE = 'its vertex shader samples the same texture'

/** It is awaited only later, and its failure must not reach the page meanwhile. */
export function handled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {})
  return promise
}
