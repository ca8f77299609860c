// The faults that this folder's pages can plant, and the finding that is right for each.
import { readFileSync } from 'node:fs'

export const FRAME_FOLDER = 'spec/frame'
export const HEALTHY_PAGES = ['raw', 'three', 'pixi']
export const FRAME_PAGES = [...HEALTHY_PAGES, 'fiber']

/** By the query that plants it: the finding's kind, and what its message must hold. */
const EVERYWHERE = {
  function: ['script', /^script in stepPhysics in every frame/],
  handler: ['script', /^script in showTooltip .*on (each )?pointermove/],
  wasm: ['script', /^WebAssembly in every frame.* solveCloth/],
  'small-stall': ['script', /^script in findPath \(frame \d+ and \d+ more/],
  slowing: ['leak', /^frames grow steadily slower.*notifyAll/],
  objects: ['leak', /^the JavaScript heap keeps growing.*logMoves/],
  buffers: ['leak', /array buffers keeps growing.*keepTrail/],
  'wasm-memory': ['leak', /WebAssembly keeps growing/],
  layout: ['browser', /styles and layout.*placeLabels/],
  painting: ['browser', /paints the page.*12 CSS animations/],
}
const ABANDONED = ['abandoned-context', /^2 canvases were taken off the page/]
const MORE_DRAWS = [
  'leak',
  /^(frames grow steadily slower|each frame draws more).*"Decal" went from/,
]
const OF_PAGE = {
  raw: { abandoned: ABANDONED, 'more-draws': MORE_DRAWS },
  three: {
    abandoned: ABANDONED,
    'more-draws': MORE_DRAWS,
    raycast: ['script', /^raycasting .*on (each )?pointermove/],
    matrices: ['script', /^updating matrices/],
    animation: ['script', /^animation/],
    invalidated: ['script', /^looking up programs.*updatePlots sets needsUpdate on 40 materials/],
    remade: ['script', /^updateGauge makes 1 geometry anew/],
  },
  pixi: {
    abandoned: ABANDONED,
    appended: ['leak', /drawBars adds to a Graphics that is never cleared/],
  },
  fiber: {
    hover: ['script', /^raycasting .*pointermove.*3 objects with a handler/],
    remade: ['script', /^Bar makes 150 geometries, 150 materials and 150 objects/],
  },
}
const WITH_POINTER = ['handler', 'raycast', 'hover']

/** `options` are those of `record`. A fault that no line causes has no `line`. */
export function plantedFaults(root) {
  return FRAME_PAGES.flatMap((page) =>
    Object.entries({ ...(page !== 'fiber' && EVERYWHERE), ...OF_PAGE[page] }).map(
      ([query, [kind, message]]) => {
        const name =
          query in OF_PAGE[page] ? `${page}.${page === 'fiber' ? 'jsx' : 'js'}` : 'plant.js'
        const file = `${FRAME_FOLDER}/${name}`
        const lines = readFileSync(`${root}/${file}`, 'utf8').split('\n')
        const line = lines.findIndex((text) => text.includes(`/* ${query} */`)) + 1
        const options = WITH_POINTER.includes(query)
          ? ['--script', `${root}/${FRAME_FOLDER}/hover.mjs`]
          : ['--frames', query === 'painting' ? '20' : '90']
        return { page, query, kind, message, at: line > 0 ? `${file}:${line}` : undefined, options }
      },
    ),
  )
}

/** What is wrong with a page's first finding, or null. */
export function faultOf([first], { kind, message, at }) {
  if (!first) return 'no finding'
  if (first.kind !== kind || !message.test(first.message)) return `found: ${first.message}`
  const found = first.stack[0] && `${first.stack[0].file}:${first.stack[0].line}`
  return found === at ? null : `placed at ${found}, not ${at}`
}
