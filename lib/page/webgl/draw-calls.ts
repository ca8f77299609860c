// Reads from each kind of draw call how much it draws.

import { primitivesOf } from '../counts/primitives.js'
import type { Args, CallHook, CallTable } from '../hooks/calls.js'
import { DRAW_CALLS } from './state/call-names.js'

export interface DrawObserver {
  beforeDraw(call: string, primitives: number, isMultiDraw: boolean): void
}

type Row = CallHook<DrawObserver>

export function drawCalls(): CallTable<DrawObserver> {
  const rowOf = (call: string) => (call.startsWith('multi') ? multiDrawRow(call) : drawRow(call))
  return {
    ...Object.fromEntries(DRAW_CALLS.map((call) => [call, rowOf(call)])),
    drawElements: {
      beforeHot: (observer, _, mode, count) =>
        observer.beforeDraw('drawElements', primitivesOf(mode, count), false),
    },
    drawArrays: {
      beforeHot: (observer, _, mode, _first, count) =>
        observer.beforeDraw('drawArrays', primitivesOf(mode, count), false),
    },
  }
}

function drawRow(call: string): Row {
  const isArrays = call.includes('Arrays')
  const isRange = call === 'drawRangeElements'
  const isInstanced = call.includes('Instanced')
  return {
    beforeHot(observer, _, mode, second, third, fourth, fifth) {
      const count = isRange ? fourth : isArrays ? third : second
      const instances = isInstanced ? Math.max((isArrays ? fourth : fifth) | 0, 0) : 1
      observer.beforeDraw(call, primitivesOf(mode, count) * instances, false)
    },
  }
}

/** Each list is followed by the offset into it. */
function multiDrawRow(call: string): Row {
  const isArrays = call.includes('Arrays')
  const countsAt = isArrays ? 3 : 1
  const instancesAt = call.includes('Instanced') ? (isArrays ? 5 : 6) : 0
  const bases = call.includes('BaseVertex') ? 2 : Number(call.includes('BaseInstance'))
  const drawsAt = (isArrays ? 5 : 6) + (instancesAt ? 2 : 0) + 2 * bases
  const item = (args: Args, at: number, draw: number) => args[at][args[at + 1] + draw]
  return {
    before(observer, args) {
      let primitives = 0
      const draws = Math.min(args[drawsAt], args[countsAt]?.length)
      for (let draw = 0; draw < draws; draw++) {
        const instances = instancesAt ? item(args, instancesAt, draw) : 1
        primitives += primitivesOf(args[0], item(args, countsAt, draw)) * instances
      }
      observer.beforeDraw(call, primitives, true)
    },
  }
}
