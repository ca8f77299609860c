import { InvalidArgumentError, Option, type Command } from 'commander'
import { withComparisonOptions } from './comparison-options.js'
import { examples, lazily, wholeNumberFrom } from './define.js'
import { withDisplayOptions } from './display-options.js'
import { REDACT_OPTION } from './redact-option.js'

const INPUTS = 'speedscope files, folders or globs; - for stdin'
const OUTPUT = ['-o, --output <file>', 'where to write; - for stdout'] as const

/** The commands that work on saved files. */
export function defineFileCommands(program: Command): void {
  program
    .command('view')
    .description('open files in the packaged speedscope viewer, offline')
    .argument('<files...>', INPUTS)
    .option('--no-open', 'only print the address')
    .addHelpText('after', examples('view gpu.speedscope.json', 'view captures/ --no-open'))
    .action(lazily(() => import('./commands/view.js')))

  withDisplayOptions(program.command('report'))
    .description('print GPU time, CPU time and latency for each scope')
    .argument('<files...>', INPUTS)
    .option('--json', 'print the figures as JSON')
    .addHelpText(
      'after',
      examples(
        'report gpu.speedscope.json',
        'report gpu.speedscope.json --html gpu.html',
        'report gpu.speedscope.json --flat',
        'report gpu.speedscope.json --scope water',
      ),
    )
    .action(lazily(() => import('./commands/report.js')))

  program
    .command('convert')
    .description('write a file for another viewer, or with fewer frames')
    .argument('<files...>', INPUTS)
    .requiredOption(...OUTPUT)
    .addOption(
      new Option(
        '--to <format>',
        'by default speedscope, unless the output ends in .trace.json or .folded',
      ).choices(['speedscope', 'trace', 'folded']),
    )
    .option('--frames <A-B>', 'keep the frames with these numbers', frameRange)
    .option('--slowest <count>', 'keep only the slowest frames', wholeNumberFrom(1))
    .option(...REDACT_OPTION)
    .addHelpText(
      'after',
      examples(
        'convert gpu.speedscope.json --to trace -o gpu.trace.json',
        'convert gpu.speedscope.json --slowest 10 -o slow.speedscope.json',
        'convert gpu.speedscope.json --to folded -o - | flamegraph.pl > gpu.svg',
      ),
    )
    .action(lazily(() => import('./commands/convert.js')))

  program
    .command('validate')
    .description('check that speedscope will open files and show them right')
    .argument('<files...>', INPUTS)
    .option('--strict', 'treat warnings as errors')
    .option('--json', 'print the findings as JSON')
    .addHelpText(
      'after',
      examples('validate gpu.speedscope.json', 'validate captures/ --strict --json'),
    )
    .action(lazily(() => import('./commands/validate.js')))

  program
    .command('merge')
    .description('make one file from many')
    .argument('<files...>', INPUTS)
    .requiredOption(...OUTPUT)
    .option('--concat', 'join profiles of the same name and kind end to end')
    .option(...REDACT_OPTION)
    .addHelpText(
      'after',
      examples(
        'merge before.json after.json -o both.speedscope.json',
        'merge runs/ --concat -o total.speedscope.json',
      ),
    )
    .action(lazily(() => import('./commands/merge.js')))

  withComparisonOptions(program.command('diff'), ['gpu'])
    .description('find the scopes that got slower between saved runs, allowing for noise')
    .argument('<base>', 'the runs before the change: a file, a folder or a quoted glob')
    .argument('<head>', 'the runs after it')
    .addHelpText(
      'after',
      examples(
        'diff base.speedscope.json head.speedscope.json',
        "diff base/ head/ --threshold 5 --budget 'frame>shadows=2.5' --markdown",
        "diff base.json head.json --fail-on counts,memory --budget 'frame:draws=200'",
      ),
    )
    .action(lazily(() => import('./commands/diff.js')))
}

function frameRange(text: string): [number, number] {
  const [, first, last = first] = /^(\d+)(?:-(\d*))?$/.exec(text) ?? []
  const range: [number, number] = [Number(first), last === '' ? Infinity : Number(last)]
  if (range[0] <= range[1]) return range
  throw new InvalidArgumentError('It must be a frame number, or a range such as 100-120 or 100-.')
}
