// `webgl-profiler/node`. Its declarations are made from the types.ts of given-page/ and workflows/.
import type { Workflows } from './node/workflows/types.js'

export { attach } from './node/given-page/page-profiler.js'

/** Only when one is called, as a test that uses `attach()` has no need of our puppeteer. */
const load = () => import('./node/workflows/functions.js')

export const record: Workflows['record'] = async (...args) => (await load()).record(...args)
export const why: Workflows['why'] = async (...args) => (await load()).why(...args)
export const compare: Workflows['compare'] = async (...args) => (await load()).compare(...args)
