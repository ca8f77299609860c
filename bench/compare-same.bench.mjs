// Does `compare` raise false alarms on a page that is compared with itself?
import { Worker } from 'node:worker_threads'
import { checkIntervalsAndTime, compareMany, counter } from './compare-support.mjs'

export default async function (result) {
  for (const title of ['no change', 'no change, one core busy']) {
    const spinner = title.includes('busy') && new Worker('for (;;);', { eval: true })
    try {
      const comparisons = compareMany(() => '')
      counter(result, title, comparisons)('false alarms', ({ status }) => status === 1, {
        atMost: 1,
      })
      checkIntervalsAndTime(result, title, comparisons, ({ totals }) => totals[0], 0)
    } finally {
      if (spinner) await spinner.terminate()
    }
  }
}
