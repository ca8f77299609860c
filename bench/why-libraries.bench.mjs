// Whether `why` ends well on each library's page.
import { readdirSync } from 'node:fs'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { why } from './why-support.mjs'

const FOLDER = 'spec/libraries'
const BRIEF = ['--frames', '10', '--experiment-seconds', '5']

export default async function (result) {
  const pages = readdirSync(ROOT + FOLDER).flatMap((file) => /^(.*)\.jsx?$/.exec(file)?.[1] ?? [])
  buildEnginePages(ROOT, pages, FOLDER)
  const failures = []
  for (const page of pages) {
    try {
      const { reports, slowest, stderr } = await why(`${FOLDER}/build/${page}.html`, BRIEF)
      const notes = reports.flatMap((report) => report.why?.notes ?? [])
      const fault = /during the experiments.*|was discarded.*/.exec([stderr, ...notes].join('\n'))
      if (fault) failures.push(`${page}: ${fault[0]}`)
      const detail = slowest ? `${slowest.path.at(-1)}: ${slowest.why.message}` : notes.join(' ')
      result(page, slowest?.why.savedMs ?? 0, { unit: ' ms', detail })
    } catch (error) {
      failures.push(`${page}: ${error.message}`)
    }
  }
  result(`pages with an error or a discarded experiment, of ${pages.length}`, failures.length, {
    unit: '',
    atMost: 0,
    detail: failures.join('; '),
  })
}
