import { InvalidArgumentError, Option, type Command } from 'commander'
import { MAX_STUDIED_SCOPES } from '../model/why.js'
import {
  DEFAULTS,
  DETAILS,
  MAX_SECONDS,
  parseBrowserFlag,
  parseMoments,
  parseViewport,
  SECONDS_PER_MOMENT,
  TIMERS,
  USUAL_FRAMES,
} from '../node/workflows/option-values.js'
import { withComparisonOptions } from './comparison-options.js'
import { examples, lazily, listOf, parsedBy, wholeNumberFrom } from './define.js'
import { withDisplayOptions } from './display-options.js'

/** The commands that drive a browser. */
export function defineBrowserCommands(program: Command): void {
  withRecordOptions(program.command('record'), USUAL_FRAMES.record)
    .description('profile a page without changing it, and find its waste')
    .option('--no-fixes', "don't look for waste, or count the pixels and bytes of each pass")
    .option('--tab', "with --connect: <page> is part of an open tab's address or title; no reload")

    .addHelpText(
      'after',
      examples(
        'record http://localhost:5173',
        'record dist/index.html --frames 120 --runs 3 -o head.speedscope.json',
        'record http://localhost:5173 --script pan.mjs --view',
        'record --connect 9222 --tab "My map"',
      ),
    )
    .action(lazily(() => import('./commands/record.js')))

  withRecordOptions(program.command('why'), USUAL_FRAMES.why)
    .description(
      'record a page, then find by experiment what to change, and why its slowest scopes are slow',
    )
    .option('--top <count>', 'how many scopes to experiment on', scopeCount, DEFAULTS.top)
    .option(
      '--experiment-seconds <time>',
      'the longest time for the experiments on them (default: 2.5 to 22, by the frame rate)',
      seconds,
    )
    .option(
      '--no-copies',
      "don't open the page again where a replay can't try its pixel ratio or antialiasing",
    )
    .option('--tab', "with --connect: <page> is part of an open tab's address or title; no reload")

    .addHelpText(
      'after',
      examples('why http://localhost:5173', 'why dist/index.html --top 2 --viewport 1280x720@2'),
    )
    .action(lazily(() => import('./commands/why.js')))

  withComparisonOptions(withPageOptions(program.command('compare')), DEFAULTS.failOn)
    .description('run two builds of a page in turns, and find what got slower or faster')
    .argument('<base>', 'the page before the change: a URL, or an HTML file')
    .argument('<head>', 'the page after it')
    .option(
      '--seconds <time>',
      `how long it may take, though it always loads the pages twice (default: ${SECONDS_PER_MOMENT}, for each moment)`,
      seconds,
    )
    .option(
      '--at <seconds>',
      'compare at these seconds of the animation, as in 0,30,60',
      parsedBy(parseMoments),
    )
    .option('--no-same-scene', 'leave the pages their own clocks and random numbers')
    .option('-o, --output <folder>', 'save both recordings there')
    .addHelpText(
      'after',
      examples(
        'compare http://localhost:5173 http://localhost:5174',
        'compare http://localhost:5173 http://localhost:5174 --at 0,30,60 --html both.html',
        'compare base/dist/index.html dist/index.html --threshold 3 --markdown -o gpu-runs',
      ),
    )
    .action(lazily(() => import('./commands/compare.js')))

  withBrowserOptions(program.command('doctor'))
    .description("find out whether this machine's browser can be trusted to time its GPU")
    .option(
      '--full',
      'also run record, why and compare on a page with known answers; about a minute',
    )
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examples('doctor', 'doctor --full', 'doctor --software --json'))
    .action(lazily(() => import('./commands/doctor.js')))

  withLoadOptions(program.command('mcp'))
    .description("serve the profiler to a coding agent, over the Model Context Protocol's stdio")
    .option(
      '-o, --output <folder>',
      'the only place that it writes to (default: a new temporary folder)',
      folderName,
    )
    .addHelpText('after', examples('mcp', 'mcp -o gpu-profiles --headed'))
    .action(lazily(() => import('./commands/mcp.js')))

  program
    .command('extension')
    .description('show where the Chrome extension is, and how to load it')
    .addHelpText('after', examples('extension'))
    .action(lazily(() => import('./commands/extension.js')))
}

function withRecordOptions(command: Command, usualFrames: number): Command {
  withPageOptions(command)
    .argument('<page>', 'a URL, or an HTML file whose folder is then served on 127.0.0.1')
    .option(
      '-o, --output <file>',
      'where to write; - for stdout (default: gpu.speedscope.json, and the last one is kept as gpu.old.speedscope.json)',
    )
    .option(
      '--frames <count>',
      `how many to record (default: ${usualFrames}, fewer on a slow page, or all during --seconds or --script)`,
      wholeNumberFrom(1),
    )
    .option('--seconds <time>', 'how long to record', seconds)
    .addOption(
      new Option('--load', 'record from the first call, with no warm-up').conflicts('warmup'),
    )
    .option(
      '--no-sampling',
      "don't sample the page's JavaScript; slow script then goes unexplained",
    )
    .option(
      '--runs <count>',
      'record this many fresh pages into the one file',
      wholeNumberFrom(1),
      DEFAULTS.runs,
    )
    .addOption(
      new Option(
        '--connect <address>',
        'use a browser that is already running, by its debugging address',
      ).conflicts(['browser', 'software', 'headed', 'browserArg', 'userDataDir']),
    )
    .option(
      '--user-data-dir <folder>',
      'a browser profile to use and keep, with its logins (default: a fresh one for each run)',
      folderName,
    )
    .option('--view', 'open the result in speedscope')
  return withDisplayOptions(command).option('--json', 'print the figures as JSON')
}

function withPageOptions(command: Command): Command {
  return withLoadOptions(command)
    .option(
      '--warmup <frames>',
      'frames to skip first (default: 10, or fewer on a slow page)',
      wholeNumberFrom(0),
    )
    .option('--root <folder>', "serve this folder, which holds the page, instead of the page's own")
    .addOption(
      new Option('--detail <level>', 'how deep the scopes go')
        .choices(DETAILS)
        .default(DEFAULTS.detail),
    )
    .addOption(
      new Option('--timer <kind>', 'auto takes sync where queries are missing or wrong')
        .choices(TIMERS)
        .default(DEFAULTS.timer),
    )
    .option(
      '--viewport <size>',
      'such as 1920x1080, or 390x844@3 (default: 1280x720)',
      parsedBy(parseViewport),
    )
    .option('--wait-for <selector>', 'wait for this element before the warm-up')
    .option('--setup <module>', 'its default export gets the puppeteer page before the warm-up')
    .option('--script <module>', 'its default export gets the puppeteer page while recording')
}

function withLoadOptions(command: Command): Command {
  return withBrowserOptions(command)
    .option('--insecure', 'accept any certificate, such as a self-signed one')
    .option(
      '--timeout <seconds>',
      'the longest wait for any one step; a page that is only slow gets longer',
      seconds,
      DEFAULTS.timeout,
    )
}

function withBrowserOptions(command: Command): Command {
  return command
    .option(
      '--browser <path>',
      'the Chrome or Chromium to start (default: CHROME_PATH, or the first found)',
    )
    .option('--software', 'use the SwiftShader software renderer, even if there is a GPU')
    .option('--headed', 'show the browser; some systems give a headless one no GPU')
    .option(
      '--browser-arg <flag>',
      'pass a flag to the browser, such as --use-angle=gl; repeatable',
      listOf(parseBrowserFlag),
    )
}

function scopeCount(text: string): number {
  if (wholeNumberFrom(1)(text) <= MAX_STUDIED_SCOPES) return Number(text)
  throw new InvalidArgumentError(`It must be at most ${MAX_STUDIED_SCOPES}.`)
}

function folderName(text: string): string {
  if (text !== '') return text
  throw new InvalidArgumentError('It must name a folder.')
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_SECONDS) return Number(text)
  throw new InvalidArgumentError(
    `It must be a number of seconds, above 0 and up to ${MAX_SECONDS}.`,
  )
}
