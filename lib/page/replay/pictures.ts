// Pictures of passes and of what scopes draw, from two replays that stop to read their targets.

import { isWithin } from '../../model/edits.js'
import type { ScopePicture } from '../../model/pictures.js'
import {
  type Drawing,
  type Plane,
  type Probes,
  handled,
  type Replay,
  reasonOf,
  CannotReplay,
  idOf,
} from './frame.js'
import { wordsOf } from './images/difference.js'
import type { Raster, TargetImage } from './images/raster.js'
import { isFeatureless } from './images/stretch.js'
import { type Thumbnail, thumbnailOf } from './images/thumbnail.js'

const MAX_TILES = 6
/** For all scopes together. Each takes three readings, and each of those waits for the GPU. */
const MAX_RUNS = 128

/** Its path is as the page knows it. */
export type Subject = Pick<ScopePicture, 'path' | 'kind'>

export interface PictureOrder {
  subjects: Subject[]
  /** The engine draws upside down into all but the canvas. */
  isOffscreenFlipped: boolean
}

/** Its picture, why it has none, or null if it is not in the frame. */
export type PictureOutcome = Thumbnail | string | null

/** Draws in a row to one plane. */
interface Run {
  first: Drawing
  last: Drawing
  plane: Plane
}

/** Asks for readings, which the next replay takes. */
class Readings {
  #probes: Probes = { marked: new Map(), after: new Map() }
  readonly #isOffscreenFlipped: boolean

  constructor(isOffscreenFlipped: boolean) {
    this.#isOffscreenFlipped = isOffscreenFlipped
  }

  at(moment: keyof Probes, drawing: Drawing, plane: Plane): Promise<Raster> {
    const probes = this.#probes[moment]
    const earlier = probes.get(drawing)
    const reading = new Promise<Raster>((resolve) =>
      probes.set(drawing, (read) => (earlier?.(read), resolve(read(plane)))),
    )
    // A cube's faces are the same way up in every engine.
    const isFlipped = this.#isOffscreenFlipped && !plane.isCanvas && !plane.isCubeFace
    return handled(
      reading.then((raster) => ({ ...raster, isBottomUp: raster.isBottomUp !== isFlipped })),
    )
  }

  async take(replay: Replay): Promise<void> {
    const probes = this.#probes
    this.#probes = { marked: new Map(), after: new Map() }
    if (probes.marked.size + probes.after.size > 0) await replay.inspect(probes)
  }
}

/** It pauses for each of the two replays. */
type Steps = AsyncGenerator<void, TargetImage | null>

export async function takePictures(replay: Replay, order: PictureOrder): Promise<PictureOutcome[]> {
  const { subjects, isOffscreenFlipped } = order
  const readings = new Readings(isOffscreenFlipped)
  const maxRuns = Math.ceil(MAX_RUNS / subjects.filter(({ kind }) => kind === 'pixels').length)
  const all = subjects.map(({ path, kind }) => {
    const isIts = (drawing: Drawing) => isWithin(drawing.path, path)
    return kind === 'pass'
      ? passImage(replay.drawings.filter(isIts), readings)
      : pixelsImage(runsOf(replay.drawings, isIts), maxRuns, readings)
  })
  const outcomes: (TargetImage | string | null)[] = []
  for (let replays = 0; replays <= 2; replays++) {
    for (const [index, steps] of all.entries()) {
      if (index in outcomes) continue
      const { done, value } = await steps
        .next()
        .catch((error) => ({ done: true, value: reasonOf(error) }))
      if (done) outcomes[index] = value as (typeof outcomes)[number]
    }
    await readings.take(replay)
  }
  // The page runs while the browser encodes.
  replay.settle()
  return Promise.all(
    outcomes.map((each) =>
      each && typeof each === 'object' ? thumbnailOf(each).catch(reasonOf) : each,
    ),
  )
}

/** Its target as it left it: the outputs, or the faces or layers that it drew. */
async function* passImage(drawings: Drawing[], readings: Readings): Steps {
  if (drawings.length === 0) return null
  const last = drawings.findLast(({ colours }) => colours.length > 0) ?? drawings.findLast(planeOf)
  if (!last) throw new CannotReplay('it draws no pixels')
  const { surface, isCubeFace } = planeOf(last)!
  const bySlice = new Map(
    drawings.flatMap((each) =>
      planeOf(each)?.surface === surface ? [[planeOf(each)!.slice, each] as const] : [],
    ),
  )
  const hasOutputs = last.colours.length > 1
  const tiles = hasOutputs
    ? last.colours.slice(0, MAX_TILES).map((plane) => ({ drawing: last, plane }))
    : [...bySlice.values()]
        .slice(-MAX_TILES)
        .map((drawing) => ({ drawing, plane: planeOf(drawing)! }))
  const reading = tiles.map(({ drawing, plane }) => readings.at('after', drawing, plane))
  yield
  let rasters = await Promise.all(reading)

  if (!hasOutputs && tiles.every(({ drawing }, at) => hasUnusedColours(drawing, rasters[at]))) {
    const depthReading = tiles.map(({ drawing }) => readings.at('after', drawing, drawing.depth!))
    yield
    const depths = await Promise.all(depthReading).catch(() => [])
    if (!depths.every(isFeatureless)) rasters = depths
  }
  // A blit that resolves a target is no further target.
  const targets = new Set(
    drawings.flatMap((each) => (!each.isBlit && planeOf(each)?.surface) || []),
  )
  const remarks = textsOf([
    targets.size > 1 && `the last of its ${targets.size} targets`,
    tiles.length > 1 &&
      `${tiles.length} ${hasOutputs ? 'outputs' : isCubeFace ? 'faces' : 'layers'}`,
    rasters[0].isSizeGuessed === true && GUESSED_SIZE,
  ])
  return { rasters, remarks }
}

const GUESSED_SIZE = 'the part of its target up to the viewport'

/** The pixels that it draws to, as it left them. It is marked first, as they may be there already. */
async function* pixelsImage(allRuns: Run[], maxRuns: number, readings: Readings): Steps {
  if (allRuns.length === 0) return null
  const runs = allRuns.slice(0, maxRuns)
  const reading = runs.map(({ last, plane }) => readings.at('after', last, plane))
  yield
  const shown = await Promise.all(reading)
  const pairs = runs.map(({ first, last, plane }, at) =>
    [plane, ...(hasUnusedColours(last, shown[at]) ? [last.depth!] : [])].map((each) => ({
      plane: each,
      reading: handled(
        Promise.all([readings.at('marked', first, each), readings.at('after', last, each)]),
      ),
    })),
  )
  yield

  const images = new Map<string, Masked>()
  for (const [at, [own, depth]] of pairs.entries()) {
    const depths = await depth?.reading.catch(() => undefined)
    if (depths && addChanged(images, depth.plane, depths[1], depths)) continue
    addChanged(images, own.plane, shown[at], await own.reading)
  }
  const best = [...images.values()].reduce((a, b) => (worthOf(b) >= worthOf(a) ? b : a))
  if (best.pixels === 0) throw new CannotReplay('it changed too few pixels to be seen, if any')
  const remarks = textsOf([
    runs.length < allRuns.length &&
      `the first ${runs.length} of its ${allRuns.length} runs of draws`,
    new Set(runs.map(({ plane }) => idOf(plane))).size > 1 && 'in one of its targets',
    best.raster.isSizeGuessed === true && GUESSED_SIZE,
  ])
  return { rasters: [best.raster], mask: best.mask, remarks }
}

function runsOf(drawings: Drawing[], isIts: (drawing: Drawing) => boolean): Run[] {
  const runs: Run[] = []
  drawings.forEach((drawing, at) => {
    const [plane, run] = [planeOf(drawing), runs.at(-1)]
    if (!plane || drawing.isBlit || !isIts(drawing)) return
    if (run && run.last === drawings[at - 1] && idOf(run.plane) === idOf(plane)) run.last = drawing
    else runs.push({ first: drawing, last: drawing, plane })
  })
  return runs
}

/** What a scope has drawn to one plane. */
interface Masked {
  raster: Raster
  mask: Uint8Array
  pixels: number
}

/** Takes from `shown` each pixel in which the pair differ. Returns whether there was any. */
function addChanged(
  images: Map<string, Masked>,
  plane: Plane,
  shown: Raster,
  pair: Raster[],
): boolean {
  const { width, height, values, kind } = shown
  const key = [idOf(plane), width, height, kind].join()
  if (!images.has(key)) {
    const raster = { ...shown, values: values.slice() }
    images.set(key, { raster, mask: new Uint8Array(width * height), pixels: 0 })
  }
  const image = images.get(key)!
  const [before, after] = pair.map(wordsOf)
  const wordsPerPixel = before.length / image.mask.length
  let isAnyChanged = false
  for (let word = 0; word < before.length; word++) {
    if (before[word] === after[word]) continue
    const pixel = Math.floor(word / wordsPerPixel)
    isAnyChanged = true
    image.pixels += 1 - image.mask[pixel]
    image.mask[pixel] = 1
    for (let at = pixel * 4; at < pixel * 4 + 4; at++) image.raster.values[at] = values[at]
  }
  return isAnyChanged
}

/** Colour says more than depth. */
function worthOf({ raster, pixels, mask }: Masked): number {
  return pixels / mask.length + Number(pixels > 0 && raster.kind !== 'depth')
}

function planeOf({ colours, depth }: Drawing): Plane | undefined {
  return colours[0] ?? depth
}

/** As many a shadow map has. */
function hasUnusedColours({ depth }: Drawing, raster: Raster): boolean {
  return depth !== undefined && raster.kind !== 'depth' && isFeatureless(raster)
}

function textsOf(remarks: (string | false)[]): string[] {
  return remarks.filter((remark) => remark !== false)
}
