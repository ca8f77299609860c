// How long the extension keeps its user waiting, on a page at 60 frames a second. Each run has a new
// browser, so the first click includes the check of the timer.
import { ROOT } from '../scripts/set-up.mjs'
import { EXTENSION_LAUNCH, openPanel } from '../spec/support/extension.mjs'
import { median, withBrowser } from './support.mjs'

const PAGE = '/examples/slow/index.html?fixed'
const RUNS = 3

async function secondsOf(work) {
  const startMs = performance.now()
  await work()
  return (performance.now() - startMs) / 1000
}

async function withPanel(use) {
  let found
  const run = async (open, browser) => {
    const id = await browser.installExtension(`${ROOT}dist/extension`)
    found = await use(await openPanel(await open(PAGE), id))
  }
  await withBrowser(run, {}, EXTENSION_LAUNCH)
  return found
}

const record = (panel) =>
  secondsOf(async () => {
    await panel.press('Record')
    await panel.shows(/([6-9]\d|\d{3}) frames/, '.status')
    await panel.press('Stop')
    await panel.shows(/Open the report/)
  })

async function findFixes(panel) {
  const found = await secondsOf(
    async () => (await panel.press('Find fixes'), panel.reaches('frozen')),
  )
  const tried = await secondsOf(
    async () => (await panel.press('Off'), panel.shows(/picture is/, '.tried')),
  )
  return [found, tried]
}

export default async function (result) {
  const runs = []
  while (runs.length < RUNS) runs.push([await withPanel(record), ...(await withPanel(findFixes))])
  const rows = [
    ['from Record to the report of 60 frames', 10],
    ['from Find fixes to its report', 10],
    ['a try', 3],
  ]
  rows.forEach(([what, atMost], at) =>
    result(what, median(runs.map((run) => run[at])), { unit: ' s', atMost }),
  )
}
