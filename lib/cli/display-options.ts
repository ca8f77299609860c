// The options that choose what is shown of a report, for every command that prints one.

import { InvalidArgumentError, Option, type Command } from 'commander'
import { wholeNumberFrom } from './define.js'
import { HTML_OPTION } from './html-option.js'
import { REDACT_OPTION } from './redact-option.js'

export interface DisplayOptions {
  brief?: boolean
  flat?: boolean
  depth?: number
  all?: boolean
  scope?: string
  html?: string
  redact?: boolean
}

export function withDisplayOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--brief',
        'only the verdict and what to change; with --json, under 4 KB',
      ).conflicts(['flat', 'all', 'scope']),
    )
    .option('--flat', 'list scopes by their own time, instead of as a tree')
    .option('--depth <levels>', 'show only this many levels', wholeNumberFrom(1))
    .option('--all', 'list the small scopes too, and every column')
    .option('--scope <text>', 'print all about the matching scopes, with shader source', someText)
    .option(...HTML_OPTION)
    .option(...REDACT_OPTION)
}

function someText(text: string): string {
  if (/[^\s>]/.test(text)) return text
  throw new InvalidArgumentError("It must be a part of a scope's name or path.")
}
