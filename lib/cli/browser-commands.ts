import type { Command } from 'commander'
import { examples, lazily } from './define.js'

/** The commands that drive a browser. */
export function defineBrowserCommands(program: Command): void {
  withBrowserOptions(program.command('doctor'))
    .description("find out whether this machine's browser can be trusted to time its GPU")
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examples('doctor', 'doctor --software --json'))
    .action(lazily(() => import('./commands/doctor.js')))
}

function withBrowserOptions(command: Command): Command {
  return command
    .option(
      '--browser <path>',
      'the Chrome or Chromium to start (default: CHROME_PATH, or the first found)',
    )
    .option('--software', 'use the SwiftShader software renderer, even if there is a GPU')
    .option('--headed', 'show the browser; some systems give a headless one no GPU')
}
