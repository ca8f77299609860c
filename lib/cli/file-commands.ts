import type { Command } from 'commander'
import { examples, lazily } from './define.js'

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
    .addHelpText(
      'after',
      examples(
        'merge before.json after.json -o both.speedscope.json',
        'merge runs/ --concat -o total.speedscope.json',
      ),
    )
    .action(lazily(() => import('./commands/merge.js')))
}
