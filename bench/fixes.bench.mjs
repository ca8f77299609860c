// Whether planted waste is found, and whether following the advice does what the report said.
import { launch, serveFolder } from '../.cache/capture.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import {
  asAdvised,
  findingFor,
  fixesIn,
  LOOK_ALIKES,
  PAGES,
  PLANTED,
} from '../spec/fixes/cases.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { WEBGPU_FLAGS } from '../spec/support/flags.mjs'
import { openTimed, timeInTurns } from './stopwatch.mjs'
import { median } from './support.mjs'
import { runCommand } from './why-support.mjs'

const FOLDER = 'spec/fixes'
const VIEWPORT = { width: 640, height: 360 }
const ROUNDS = 6
const MOST_ERROR = 0.15
/** `FIXES` takes a regex, to run only some cases. */
const isWanted = ({ page, query }) => new RegExp(process.env.FIXES ?? '').test(`${page}?${query}`)
const pathOf = (page, query) => `${FOLDER}/build/${page}.html?${query}`

/** Trades are tried only by `why`. */
async function reportOn({ page, query, kind }) {
  const [command, ...options] = ['target-size', 'back-faces'].includes(kind)
    ? ['why', '--top', '1']
    : ['record']
  const all = [...options, '--software', '--frames', '30']
  return (await runCommand(command, pathOf(page, query), all)).reports[0]
}

/** The page as it is and the mended one take turns, and end on the same frame. */
async function follow(browser, urls) {
  const pages = []
  for (const url of urls) pages.push(await openTimed(browser, url, VIEWPORT))
  const rounds = await timeInTurns(pages, ROUNDS)
  const shots = []
  for (const page of pages) {
    shots.push(await page.screenshot({ encoding: 'base64' }))
    await page.browserContext().close()
  }
  return {
    frameMs: median(rounds.map(([ms]) => ms)),
    savedMs: median(rounds.map(([before, after]) => before - after)),
    isSame: shots[0] === shots[1],
  }
}

async function checkPlanted(result) {
  const site = await serveFolder(ROOT)
  const browser = await launch(WEBGPU_FLAGS, {
    executablePath: process.env.CHROME_PATH,
  })
  const marks = { found: [], same: [], saving: [], share: [] }
  for (const planted of PLANTED.filter(isWanted)) {
    const { page, query } = planted
    const report = await reportOn(planted)
    const finding = findingFor(planted, report)
    marks.found.push(finding !== undefined)
    if (!finding) {
      result(`${page}?${query} is found`, 0, { unit: '' })
      continue
    }
    const queries = [query, asAdvised(planted, finding)]
    const truth = await follow(
      browser,
      queries.map((each) => `${site.origin}/${pathOf(page, each)}`),
    )
    if ((finding.picture?.verdict ?? 'same') === 'same') {
      marks.same.push(truth.isSame)
      if (!truth.isSame) result(`${page}?${query} keeps its picture`, 0, { unit: '' })
    }
    if (!finding.interval) continue
    marks.saving.push(Math.abs(finding.ms / truth.savedMs - 1) <= MOST_ERROR)
    const speedRatio = report.search.frameMs / truth.frameMs
    marks.share.push(Math.abs(finding.ms / truth.savedMs / speedRatio - 1) <= MOST_ERROR)
    const partOf = (ms, frameMs) => `${ms.toFixed(1)} of ${frameMs.toFixed(1)} ms`
    result(
      `${page}?${query}: the predicted saving, over the true one`,
      finding.ms / truth.savedMs,
      {
        detail: `${partOf(finding.ms, report.search.frameMs)}, and ${partOf(truth.savedMs, truth.frameMs)}`,
      },
    )
  }
  await browser.close()
  site.close()
  for (const [what, each, share] of [
    ['Planted faults that are found', marks.found, 0.95],
    ['"Same picture" that is true', marks.same, 1],
    ['Savings within 15%', marks.saving, 1],
  ]) {
    const target = { unit: ` of ${each.length}`, atLeast: Math.ceil(each.length * share) }
    result(what, each.filter(Boolean).length, target)
  }
  const unit = ` of ${marks.share.length}`
  result('The same, as shares of the frame', marks.share.filter(Boolean).length, { unit })
}

async function checkLookAlikes(result) {
  const [cases, claims] = [LOOK_ALIKES.filter(isWanted), []]
  for (const each of cases)
    for (const { message } of fixesIn(await reportOn(each)))
      claims.push(`${each.page}?${each.query}: ${message}`)
  const target = { unit: '', atMost: 0, detail: claims.join('; ') }
  result(`Waste reported on ${cases.length} healthy pages and look-alikes`, claims.length, target)
}

async function checkTime(result) {
  const cases = [
    { page: 'three', query: '' },
    { page: 'three', query: 'unused-pass' },
    { page: 'webgpu', query: 'unchanged-pass' },
  ]
  for (const { page, query } of cases.filter(isWanted)) {
    const secondsOf = async (...options) =>
      (await runCommand('record', pathOf(page, query), ['--software', ...options])).seconds
    const ratios = []
    while (ratios.length < 3) ratios.push((await secondsOf()) / (await secondsOf('--no-fixes')))
    result(`record of ${page}?${query}, over the same with --no-fixes`, median(ratios), {
      atMost: 1.25,
    })
  }
}

export default async function (result) {
  buildEnginePages(ROOT, PAGES, FOLDER)
  await checkPlanted(result)
  await checkLookAlikes(result)
  await checkTime(result)
}
