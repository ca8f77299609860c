// The picture of a WebGL pass: its target as the pass left it.

import { Unpictured, type Raster, type TargetImage } from './readback.js'
import { depthInPlaceOf, GUESSED_SIZE, MAX_RUNS, textsOf } from './gl-target-capture.js'
import type { TargetCapture, Work } from './gl-target-capture.js'
import type { GlReader } from './gl-reader.js'
import type { GlTarget, Plane } from './gl-target.js'
import { isFeatureless } from './stretch.js'

const MAX_TILES = 6

interface Tile {
  plane: Plane
  raster: Raster
  /** Set if `raster` shows next to nothing. */
  depths?: Raster
}

export class PassCapture implements TargetCapture {
  readonly #reader: GlReader
  #run: { target: GlTarget; hasColour: boolean; hasDepth: boolean } | undefined
  #runs = 0
  readonly #drawnTo = new Set<object | null>()
  /** The faces or layers of the latest target, or its outputs. */
  #tiles: Tile[] = []
  #isSizeGuessed = false

  constructor(reader: GlReader) {
    this.#reader = reader
  }

  add({ target, writesColour, testsDepth, draw }: Work): void {
    if (!draw && !writesColour) return
    this.#run ??= { target, hasColour: false, hasDepth: false }
    this.#run.hasColour ||= writesColour
    this.#run.hasDepth ||= testsDepth
    // A blit that resolves a target is no further target.
    if (draw) this.#drawnTo.add((target.colours[0] ?? target.depth).object)
  }

  isInRun(): boolean {
    return this.#run !== undefined
  }

  isOnDepth(): boolean {
    return Boolean(this.#run?.target.depth) && !this.#run!.hasColour
  }

  endRun(): void {
    if (!this.#run) return
    const { target, hasDepth } = this.#run
    const planes = this.isOnDepth() ? [target.depth!] : target.colours.slice(0, MAX_TILES)
    const hidesColour = this.isOnDepth() && this.#tiles.some(({ plane }) => plane.kind !== 'depth')
    this.#run = undefined
    if (hidesColour || ++this.#runs > MAX_RUNS) return
    const [first] = planes
    const isOtherSlice = ({ plane: { object, level, slice } }: Tile) =>
      object === first.object && level === first.level && slice !== first.slice
    const earlier = planes.length > 1 ? [] : this.#tiles.filter(isOtherSlice).slice(1 - MAX_TILES)
    const tiles = planes.map((plane): Tile => {
      const raster = this.#reader.read(target, plane)
      if (planes.length > 1 || !hasDepth) return { plane, raster }
      return { plane, raster, depths: depthInPlaceOf(raster, this.#reader, target) }
    })
    this.#tiles = [...earlier, ...tiles]
    this.#isSizeGuessed = target.isSizeGuessed
  }

  targetImage(): TargetImage {
    const tiles = this.#tiles
    if (tiles.length === 0) throw new Unpictured('it draws no pixels')
    const [{ plane }] = tiles
    const isSliced = tiles.every((tile) => tile.plane.object === plane.object)
    const parts = !isSliced ? 'outputs' : plane.isCubeFace ? 'faces' : 'layers'
    const isCut = this.#runs > MAX_RUNS
    const remarks = textsOf([
      isCut && `after ${MAX_RUNS} of its ${this.#runs} runs of draws`,
      !isCut && this.#drawnTo.size > 1 && `the last of its ${this.#drawnTo.size} targets`,
      tiles.length > 1 && `${tiles.length} ${parts}`,
      this.#isSizeGuessed && GUESSED_SIZE,
    ])
    const showsDepth =
      tiles.every(({ depths }) => depths) && tiles.some(({ depths }) => !isFeatureless(depths!))
    return { rasters: tiles.map(({ raster, depths }) => (showsDepth ? depths! : raster)), remarks }
  }

  dispose(): void {}
}
