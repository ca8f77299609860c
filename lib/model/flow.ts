// What a frame's work reads and writes, whether WebGL or WebGPU drew it.

import type { Caller } from './stack.js'
import { sum } from './statistics.js'

/** The id of the canvas, as a resource and as its one image. */
export const CANVAS = 'canvas'

/** A level, face or layer of a resource. With `covers`, some pixels are set, whatever they held. */
export interface Write {
  image: string
  how: 'replaces' | 'covers' | 'blends'
}

/** Calls in a row of one part, which write alike. */
export interface FlowStep {
  /** An `escape` lets what it reads leave the frame: to script, a query or another canvas. */
  kind: 'draw' | 'clear' | 'copy' | 'mipmaps' | 'upload' | 'escape'
  /** Its part's. */
  key: string
  /** The same, for one visit to its pass. A scene that is rendered twice has two. */
  turn: string
  /** The path of its pass, as the page knows it. */
  pass: string[]
  calls: number
  /** Images, or resources for all of their images. */
  reads: string[]
  writes: Write[]
  /** For a draw or a clear: all images of its target, written or not. */
  target?: string[]
  /** It begins a WebGPU pass. */
  opens?: boolean
  /** A draw that tests and writes depth, and doesn't blend. */
  isOpaque?: boolean
  /** A draw that culls no faces. */
  isTwoSided?: boolean
  /** A draw whose effects go beyond its images, as to a query or a buffer. */
  escapes?: boolean
  /** For an upload. */
  data?: { hash: number; bytes: number }
  /** Images whose content need not be stored after it. */
  discards?: string[]
}

export interface FlowResource {
  width: number
  height: number
  /** Of all its images. */
  bytes: number
  /** Of one of its largest. */
  imageBytes: number
  samples: number
  /** Those that can be left off the top of its mipmaps, in a replay. */
  spareLevels: number
  /** On WebGPU: a view of it is one. */
  isCube?: boolean
  /** Its group in the memory's log, which has its name and its line. */
  groupId?: number
  /** It has been read back or copied from, at any time. */
  wasCopied?: boolean
  /** The latest frame in which it was bound for sampling. */
  boundFrame?: number
  /** For the canvas: the latest frame in which it was read back or copied from. */
  readFrame?: number
  /** A draw could sample it with no further call that we would hear of. */
  isInReach?: boolean
}

export interface Flow {
  steps: FlowStep[]
  /** By id. Buffers are listed only if they are uploaded to. */
  resources: Record<string, FlowResource>
  /** Some of its work, or of what that reads, is unknown. */
  hasGaps: boolean
}

/** A frame, against those that were looked at before it. */
export interface Look {
  /** Of all frames that have ended since the last look, and then of this one. */
  flows: Flow[]
  /** Whether the canvas shows a change that could be seen. Null for a first frame, or with no canvas. */
  hasCanvasChanged: boolean | null
  /** The same for any change to each image that it draws and samples, as far as that was checked. */
  changedImages: Record<string, boolean>
  /** The call that asked for the next animation frame. */
  asker: Caller[]
  /** The screen's pixels for each CSS pixel. Null in a worker. */
  screenRatio: number | null
}

/** Textures and targets that nothing has drawn with, drawn to or copied from since they were made. */
export type Unused = Pick<FlowResource, 'width' | 'height' | 'bytes' | 'groupId'> & {
  isTarget: boolean
}

export function imageOf(resource: string, level: number | 'mipmaps', slice: number = 0): string {
  return resource === CANVAS ? CANVAS : `${resource}/${level}/${slice}`
}

/** Whether something other than the canvas may have its result. */
export function leavesFrame({ kind, escapes }: FlowStep): boolean {
  return kind === 'escape' || escapes === true
}

/** Of an image, or of a resource. */
export function resourceOf(image: string): string {
  return image.split('/')[0]
}

/** How many a part has among these steps. */
export function drawsOf(steps: FlowStep[], key: string): number {
  return sum(steps.map((step) => (step.key === key && step.kind === 'draw' ? step.calls : 0)))
}

export function isShadow(steps: FlowStep[]): boolean {
  return steps.some(({ pass }) => /shadow/i.test(pass.join()))
}

/**
 * Whether these steps draw a shadow map or a cube map. In a still scene nothing changes, and only those
 * are known not to depend on the view.
 */
export function isViewless(steps: FlowStep[], resources: Flow['resources']): boolean {
  const drawn = steps.flatMap(({ kind, writes }) => (kind === 'draw' ? writes : []))
  return isShadow(steps) || drawn.some(({ image }) => resources[resourceOf(image)]?.isCube)
}
