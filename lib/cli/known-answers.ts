// `doctor --full`: runs the commands as a user would, on a page whose answers are known.

import { execFile } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Report } from '../analysis/report-types.js'
import { KNOWN_PAGE, type Amounts } from '../node/known-answers/page.js'
import type { BrowserChoice } from '../node/browser/launch.js'
import {
  type KnownAnswer,
  HEAVY_TIMES,
  SLOWER_HEAVY_TIMES,
  recordAnswers,
  whyAnswers,
  compareAnswers,
} from '../node/known-answers/answers.js'
import { calibrate } from '../node/known-answers/calibrate.js'
import { showProgress } from './io/console.js'
import { writeOutput } from './io/write-output.js'
const COMPARE_SECONDS = 12

export interface KnownAnswers {
  /** Has the page, each command's profiles and output, and these answers. */
  folder: string
  amounts: Amounts
  answers: KnownAnswer[]
  /** What the commands said when they could not do their job. */
  errors: string[]
}

export async function findKnownAnswers(
  choice: BrowserChoice,
  isSoftware: boolean,
): Promise<KnownAnswers> {
  const folder = mkdtempSync('gpu-doctor-')
  const page = join(folder, 'page.html')
  writeOutput(page, KNOWN_PAGE)
  showProgress('Sizing a page for this GPU')
  const amounts = await calibrate(choice, isSoftware)
  const address = (heavyTimes: number) =>
    `${page}?${Object.entries({ ...amounts, heavyTimes })
      .map((entry) => entry.join('='))
      .join('&')}`
  const [usual, slower] = [address(HEAVY_TIMES), address(SLOWER_HEAVY_TIMES)]
  const errors: string[] = []

  async function run<Output>(name: string, ...args: string[]): Promise<Output | undefined> {
    showProgress(`Running ${args[0]}`)
    const output = join(folder, args[0] === 'compare' ? name : `${name}.speedscope.json`)
    const all = [
      process.argv[1],
      ...args,
      '--json',
      '--viewport',
      '320x320',
      '-o',
      output,
      ...flagsOf(choice),
    ]
    // A comparison that finds a change has a status of 1.
    const { stdout, stderr } = await promisify(execFile)(process.execPath, all, {
      maxBuffer: Infinity,
    }).catch((failure) => failure)
    if (!stdout) return void errors.push(`${args[0]}: ${String(stderr).trim().split('\n').at(-1)}`)
    writeOutput(join(folder, `${name}.json`), stdout)
    return JSON.parse(stdout)
  }
  type Reports = { recordings: Report[] }
  const briefly = ['--seconds', String(COMPARE_SECONDS)]
  const answers = [
    ...recordAnswers((await run<Reports>('record', 'record', usual))?.recordings[0]),
    ...whyAnswers(
      (await run<Reports>('why', 'why', usual, '--no-copies', '--experiment-seconds', '10'))
        ?.recordings[0],
    ),
    ...compareAnswers(
      await run('same', 'compare', usual, usual, ...briefly),
      await run('slower', 'compare', usual, slower, ...briefly),
    ),
  ]
  showProgress('')
  return { folder, amounts, answers, errors }
}

function flagsOf({ browser, software, headed, browserArg = [] }: BrowserChoice): string[] {
  return [
    ...(browser ? ['--browser', browser] : []),
    ...(software ? ['--software'] : []),
    ...(headed ? ['--headed'] : []),
    ...browserArg.map((flag) => `--browser-arg=${flag}`),
  ]
}
