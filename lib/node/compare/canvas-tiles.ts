// Covers a canvas that is partly out of sight with tiles, each the size of the part in sight. Pure.

import type { Box } from '../../model/pictures.js'
import type { CanvasBox, Pan } from '../../page/agent/canvas-boxes.js'
import type { Viewport } from '../../session/pictures/screenshot.js'

/** Each takes a screenshot. A canvas that needs more counts as out of sight. */
const MAX_TILES = 64
const PNG_WIDTH_AT = 16

/** In the screenshot's pixels. */
export interface Tiling {
  inSight: Box
  whole: Box
  /** From the part in sight to the tile that each screenshot shows there. Empty if too little is in sight. */
  shifts: { x: number; y: number }[]
}

export function pixelRatioOf({ png, width }: Viewport): number {
  return Buffer.from(png.slice(0, 32), 'base64').readUInt32BE(PNG_WIDTH_AT) / width
}

export function tilingOf(box: CanvasBox, pixelRatio: number): Tiling {
  const [inSight, whole] = [box, box.whole].map((each) => wholePixelsIn(each, pixelRatio))
  const xs = stepsOver([whole.left, whole.right], [inSight.left, inSight.right])
  const ys = stepsOver([whole.top, whole.bottom], [inSight.top, inSight.bottom])
  const rows = xs.length * ys.length > MAX_TILES ? [] : ys
  return { inSight, whole, shifts: rows.flatMap((y) => xs.map((x) => ({ x, y }))) }
}

/** For each screenshot after the first. */
export function pansOver(first: Viewport): Pan[][] {
  const pixelRatio = pixelRatioOf(first)
  const shots: Pan[][] = []
  for (const box of first.boxes) {
    const { left, top, right, bottom } = box.whole
    tilingOf(box, pixelRatio).shifts.forEach(({ x, y }, at) =>
      (shots[at] ??= []).push({
        id: box.id,
        xShare: x / pixelRatio / (right - left),
        yShare: y / pixelRatio / (bottom - top),
      }),
    )
  }
  return shots.slice(1)
}

/** A pixel on the edge is partly something else's. */
function wholePixelsIn(box: Box, pixelRatio: number): Box {
  const [left, top] = [box.left, box.top].map((each) => Math.ceil(each * pixelRatio))
  const [right, bottom] = [box.right, box.bottom].map((each) => Math.floor(each * pixelRatio))
  return { left, top, right, bottom }
}

/** The shifts of a part that cover the whole, 0 first. */
function stepsOver([start, end]: number[], [from, to]: number[]): number[] {
  const size = to - from
  if (size <= 0) return []
  const steps = (pixels: number, step: number) =>
    Array.from({ length: Math.ceil(pixels / size) }, (_, at) => (at + 1) * step)
  return [0, ...steps(end - to, size), ...steps(from - start, -size)]
}
