// How long the whole `why` command takes, with its defaults.
import { median } from './support.mjs'
import { why } from './why-support.mjs'

const PAGES = [
  ['at 60 frames a second', 'examples/slow/index.html?fixed', 10],
  ['of 300 ms a frame', 'spec/why/twentieth.html?frameMs=300', 60],
]

export default async function (result) {
  for (const [name, page, atMost] of PAGES) {
    const runs = []
    while (runs.length < 3) runs.push(await why(page))
    const intervalsMs = runs.map(({ reports }) => reports[0].frameIntervalMs.median.toFixed(1))
    result(`the whole command, on a page ${name}`, median(runs.map(({ seconds }) => seconds)), {
      unit: ' s',
      atMost,
      detail: `a frame every ${intervalsMs.join(', ')} ms`,
    })
  }
}
