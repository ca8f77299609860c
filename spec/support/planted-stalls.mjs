// The stalls that the pages of spec/stalls can plant, and the finding that is right for each.
import { readFileSync } from 'node:fs'

export const STALL_FOLDER = 'spec/stalls'
export const STALL_PAGES = ['raw', 'three', 'babylon', 'webgpu']
/** The pages plant a collection by asking for one. */
export const EXPOSE_GC = '--js-flags=--expose-gc'

const SUBJECTS = {
  compile: 'BossArmor',
  upload: 'terrain',
  'blocking-call': 'readPixels',
  resize: 'canvas',
  script: 'findPaths',
  'garbage-collection': 'spawnSparks',
  'gpu-spike': 'Sea',
}
/** No call of WebGPU's waits for the GPU, and nor does resizing its canvas. */
const NOT_ON_WEBGPU = ['blocking-call', 'resize']

/** A page marks the right line with a comment that holds the kind. A function is placed at its head. */
export function plantedStalls(root) {
  return STALL_PAGES.flatMap((page) =>
    Object.entries(SUBJECTS)
      .filter(([kind]) => page !== 'webgpu' || !NOT_ON_WEBGPU.includes(kind))
      .map(([kind, subject]) => {
        const isShared = kind === 'script' || kind === 'garbage-collection'
        const file = `${STALL_FOLDER}/${isShared ? 'plant' : page}.js`
        const mark = new RegExp(isShared ? `^function ${subject}` : `\\S +// (\\S+ )*${kind}( |$)`)
        const lines = readFileSync(`${root}/${file}`, 'utf8').split('\n')
        return { page, kind, subject, file, line: lines.findIndex((text) => mark.test(text)) + 1 }
      }),
  )
}
