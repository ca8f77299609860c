// The options that `diff` and `compare` share.

import { InvalidArgumentError, Option, type Command } from 'commander'
import { CHECKS, type Check } from '../analysis/diff/types.js'
import { parseBudget, parseChecks } from '../node/workflows/budget-option.js'
import { amount, DEFAULTS } from '../node/workflows/option-values.js'
import { listOf, parsedBy } from './define.js'
import { HTML_OPTION } from './html-option.js'
import { REDACT_OPTION } from './redact-option.js'

export function withComparisonOptions(command: Command, failsOn: Check[]): Command {
  return command
    .option(
      '--threshold <percent>',
      'the smallest slowdown that fails',
      amountOf('%'),
      DEFAULTS.threshold,
    )
    .option('--floor <ms>', 'ignore changes smaller than this', amountOf('ms'), DEFAULTS.floor)
    .addOption(
      new Option('--fail-on <checks>', `what fails if it goes up: ${CHECKS.join(', ')}`)
        .argParser(parsedBy(parseChecks))
        .default(failsOn, failsOn.join()),
    )
    .option(
      '--budget <path=ms>',
      'fail if head is over it; also path:count=N and memory=64MB; repeatable',
      listOf(parseBudget),
    )
    .option('--force', 'compare even different renderers or timers, or an unreliable timer')
    .option('--all', 'list the unchanged and the small scopes too')
    .option('--json', 'print the comparison as JSON')
    .addOption(new Option('--markdown', 'print it for a pull request').conflicts('json'))
    .option(...HTML_OPTION)
    .option(...REDACT_OPTION)
}

function amountOf(unit: string): (text: string) => number {
  return (text) => {
    if (amount(text, unit) < Infinity) return amount(text, unit)
    throw new InvalidArgumentError(`It must be a number from 0 up, in ${unit}.`)
  }
}
