// Makes a fragment shader give how often its functions and loops run, in place of its colours.

import { insertion, spliced } from '../model/splices.js'
import type { Program } from './program.js'
import type { Site } from './sites.js'

/** At most the language's `countersPerPixel` sites. A function counts its calls, and a loop its turns. */
export function counting({ text, language }: Program, sites: Site[]): string {
  const counters = Array.from({ length: language.countersPerPixel }, (_, at) => `wpRuns${at}`)
  const additions = sites.flatMap(({ statement }, at) => {
    const { start, end } = statement.loop?.body ?? statement
    const adding = `${counters[at]} += 1.;`
    return text[start] === '{'
      ? insertion(start + 1, adding)
      : [insertion(start, `{ ${adding} `), insertion(end, ' }')]
  })
  return spliced(text, [
    ...language.globals(counters.map((name) => language.declareGlobal(name, 'float'))),
    ...additions,
    ...language.givingCounters(counters),
  ])
}
