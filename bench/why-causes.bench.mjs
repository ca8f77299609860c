// Whether `why` names the cause that was planted.
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { PLANTED_FOLDER, PLANTED_PAGES, why } from './why-support.mjs'

const CAUSES = ['geometry', 'overdraw', 'shader', 'textures']

export default async function (result) {
  buildEnginePages(ROOT, PLANTED_PAGES, PLANTED_FOLDER)
  const tally = { right: 0, wrong: 0 }
  for (const page of PLANTED_PAGES) {
    for (const planted of CAUSES) {
      const { slowest } = await why(`${PLANTED_FOLDER}/build/${page}.html?${planted}`, [
        '--no-copies',
      ])
      const { cause, savedMs, message } = slowest.why
      if (cause) tally[cause === planted ? 'right' : 'wrong']++
      result(`${page}: ${planted}`, savedMs, { unit: ' ms', detail: message })
    }
  }
  result('planted causes that are named, of 20', tally.right, { unit: '', atLeast: 19 })
  result('wrong causes', tally.wrong, { unit: '', atMost: 0 })
}
